FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir /source && useradd --create-home lab
USER lab
WORKDIR /home/lab

ENV BASE_PATH=""
EXPOSE 8501
HEALTHCHECK --interval=20s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import os, posixpath, urllib.request as r; r.urlopen(posixpath.join('http://127.0.0.1:8501', os.environ['BASE_PATH'].strip('/'), '_stcore/health'))"]
CMD ["sh", "-c", "exec descent-lab --host 0.0.0.0 --port 8501 --no-browser --base-path \"$BASE_PATH\""]
