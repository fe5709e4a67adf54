# One image serves every worker and the command line: `docker run IMAGE worker preprocessor`.
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN mkdir /packed && npm pack --pack-destination /packed

FROM node:22-bookworm-slim
RUN --mount=from=build,source=/packed,target=/packed \
    npm install --global --no-audit --no-fund /packed/coursepulse-*.tgz && npm cache clean --force
USER node
WORKDIR /home/node
ENTRYPOINT ["coursepulse"]
