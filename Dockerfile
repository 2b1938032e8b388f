# Build it in an unpacked zip, or in a checkout after `npm run build`.
ARG BASE_IMAGE=gradescope/autograder-base
FROM ${BASE_IMAGE}

ARG NODEJS_ORG_MIRROR
COPY . /autograder/source
RUN install -m 755 /autograder/source/run_autograder /autograder/run_autograder \
    && bash /autograder/source/setup.sh \
    && rm -rf /var/lib/apt/lists/*
