/** Every row of the tables or views whose engine matches, as sorted JSON. */
export async function dump(warehouse, engine, columns = '*') {
  const contents = {};
  const where = `database = currentDatabase() AND match(engine, '${engine}') AND name IN (SELECT table FROM system.columns)`;
  for (const { name } of await warehouse.query(
    `SELECT name FROM system.tables WHERE ${where} AND NOT endsWith(name, '_source')`,
  ))
    contents[name] = (await warehouse.query(`SELECT ${columns} FROM ${name}`))
      .map((row) => JSON.stringify(row))
      .sort();
  return contents;
}
