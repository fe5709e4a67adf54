import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { Readable } from 'node:stream';
import { Hono } from 'hono';
import { evidenceFragment, findCourse, livePage, parseEvidence } from '@coursepulse/report';
import { type ExportFormat, exportView, type Warehouse } from '@coursepulse/warehouse';

const CONTENT_TYPES: Record<ExportFormat, string> = {
  csv: 'text/csv; charset=utf-8',
  parquet: 'application/vnd.apache.parquet',
};

/** The report, live: its pages, the records behind their numbers, and downloads. */
export function dashboard(warehouse: Warehouse): Hono {
  const { query } = warehouse;
  const app = new Hono();
  app
    .use(async (context, next) => {
      await next();
      context.header('cache-control', 'no-store');
    })
    .get('/', async (context) => {
      const { course, org, seen } = context.req.query();
      const [latest] = await query<{ version: string }>(
        'SELECT toString(sum(refresh)) AS version FROM refreshes FINAL',
      );
      if (seen === latest!.version) return context.body(null, 204);
      return context.html(
        await livePage(
          query,
          latest!.version,
          course === undefined ? undefined : await findCourse(query, course, org),
        ),
      );
    })
    .get('/evidence', async (context) => {
      const { offset = '0', ...filter } = context.req.query();
      return context.html(await evidenceFragment(query, parseEvidence(filter), Number(offset)));
    })
    .get('/export/:file{\\w+\\.(?:csv|parquet)}', async (context) => {
      const [view, format] = context.req.param('file').split('.') as [string, ExportFormat];
      const body = Readable.toWeb(
        await exportView(warehouse, view, format, context.req.query('course')),
      ) as ReadableStream;
      return context.body(body, 200, {
        'content-type': CONTENT_TYPES[format],
        'content-disposition': `attachment; filename="${view}.${format}"`,
      });
    })
    .get('/htmx.js', async (context) =>
      context.body(
        await readFile(createRequire(import.meta.url).resolve('htmx.org/dist/htmx.min.js'), 'utf8'),
        200,
        { 'content-type': 'text/javascript' },
      ),
    );
  return app;
}
