# From the checkout's root: deploy/bundle && docker build -t sluice:0.2.0 -f deploy/docker/Dockerfile .
# The NVIDIA Container Toolkit supplies the driver, which is all of CUDA that Sluice needs.
FROM debian:12-slim

RUN useradd --uid 9820 --user-group --home-dir /var/lib/sluice sluice \
    && install -d -o sluice -g sluice /var/lib/sluice /etc/sluice
ADD build/sluice-linux-x86_64.tar.xz /opt/

ENV PATH=/opt/sluice/bin:$PATH \
    FIL_PROOFS_PARAMETER_CACHE=/params \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 9820
WORKDIR /var/lib/sluice
EXPOSE 9820 9821 9822
ENTRYPOINT ["sluice"]
CMD ["serve", "--listen=0.0.0.0:9820"]
