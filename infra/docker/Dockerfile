# One target for each worker, and the command line, which is the default:
#   docker build -f infra/docker/Dockerfile --target preprocessor .
# scripts/images decides what each one holds.
FROM node:26-trixie-slim AS build
WORKDIR /source
COPY . .
RUN npm run setup && npm run build && npm run images -- /images

FROM node:26-trixie-slim AS base
ENV NODE_ENV=production COURSEPULSE_METRICS_HOST=0.0.0.0
WORKDIR /home/node
# The image's `node` user, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000

FROM base AS worker
ENV COURSEPULSE_METRICS_PORT=9464
EXPOSE 9464
HEALTHCHECK --interval=15s --timeout=10s --start-period=2m CMD ["node", "-e", \
  "fetch(`http://127.0.0.1:${process.env.COURSEPULSE_METRICS_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]

FROM worker AS preprocessor
COPY --from=build /images/preprocessor /app
ENTRYPOINT ["node", "/app/dist/preprocessor.js"]

FROM worker AS topic-classifier
COPY --from=build /images/topic-classifier /app
ENTRYPOINT ["node", "/app/dist/topic-classifier.js"]

FROM worker AS sentiment-scorer
COPY --from=build /images/sentiment-scorer /app
ENTRYPOINT ["node", "/app/dist/sentiment-scorer.js"]

FROM worker AS forum-curator
COPY --from=build /images/forum-curator /app
ENTRYPOINT ["node", "/app/dist/forum-curator.js"]

FROM worker AS knowledge-tracer
COPY --from=build /images/knowledge-tracer /app
ENTRYPOINT ["node", "/app/dist/knowledge-tracer.js"]

FROM worker AS clickhouse-sink
COPY --from=build /images/clickhouse-sink /app
ENTRYPOINT ["node", "/app/dist/clickhouse-sink.js"]

FROM base AS cli
COPY --from=build /images/cli /app
USER 0
RUN ln -s /app/apps/cli/bin/coursepulse.js /usr/local/bin/coursepulse
USER 1000:1000
ENTRYPOINT ["coursepulse"]
