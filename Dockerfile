FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/hunchwork \
 && /opt/hunchwork/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.13-slim
COPY --from=build /opt/hunchwork /opt/hunchwork
ENV PATH=/opt/hunchwork/bin:$PATH
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["hunchwork"]
CMD ["--help"]
