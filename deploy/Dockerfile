FROM python:3.14-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/paraph && /opt/paraph/bin/pip install --no-cache-dir .

FROM python:3.14-slim
COPY --from=build /opt/paraph /opt/paraph
COPY --chown=10001:10001 deploy/config/models /opt/models
ENV PATH=/opt/paraph/bin:$PATH PARAPH_MODELS=/opt/models
USER 10001:10001
ENTRYPOINT ["paraph"]
