# From the repository's root: docker build -f cluster/deploy/Dockerfile -t treeward:0.1.0 .
FROM python:3.14-slim-trixie

# KubeRay needs bash, which the base has, and wget for its exec probes.
# Triton, which torch uses on a GPU, compiles its launchers with gcc.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gcc libc6-dev wget \
    && rm -rf /var/lib/apt/lists/*

# torch's wheels bring the CUDA libraries. The node brings the driver.
WORKDIR /source
RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir -c constraints.txt .

# Unless this file is in its home, Ray queries cloud metadata addresses. It has no switch.
RUN useradd --create-home --uid 1000 treeward \
    && echo '{}' > /home/treeward/ray_bootstrap_config.yaml \
    && install -d -o treeward -g treeward /storage

# LD_LIBRARY_PATH is where GKE mounts the driver.
ENV HOME=/home/treeward \
    RAY_USAGE_STATS_ENABLED=0 \
    RAY_USAGE_STATS_REPORT_URL=disabled: \
    TREEWARD_STORAGE=/storage \
    TREEWARD_CACHE=/storage/cache/treeward \
    HF_HOME=/storage/cache/huggingface \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64 \
    PYTHONUNBUFFERED=1
USER 1000:1000
WORKDIR /home/treeward
CMD ["treeward", "--help"]
