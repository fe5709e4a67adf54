/** Runs ClickHouse SQL. Users' values go in `params`, and never in the text. */
export type Query = <Row>(sql: string, params?: Record<string, unknown>) => Promise<Row[]>;
