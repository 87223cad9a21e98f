package sluice.gateway.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.model.WorkClass;
import sluice.filecoin.CircuitId;
import sluice.filecoin.input.PartitionInput;
import sluice.filecoin.request.CheckedRequest;
import sluice.filecoin.request.ProofRequest;
import sluice.gateway.jobs.JobInfo;

/** An unfinished job's request, and the inputs of its partitions once it is checked. Any thread may use it. */
public abstract sealed class KeptRequest {
    private static final Logger LOG = LoggerFactory.getLogger(KeptRequest.class);

    final JobInfo job;
    private final Quota quota;

    private KeptRequest(JobInfo job, Quota quota) {
        this.job = job;
        this.quota = quota;
    }

    /** It blocks. */
    public abstract CheckedRequest check(Function<ProofRequest, CheckedRequest> checker) throws IOException;

    /** The request as it came. It blocks. */
    public abstract ProofRequest read() throws IOException;

    /** It blocks, and checks the request again if the inputs have been lost. */
    public byte[] input(int partition, Function<ProofRequest, CheckedRequest> checker) throws IOException {
        return check(checker).partitionInput(partition);
    }

    /** Keeps a job from coming back after a restart, when its result could not be stored. It blocks. */
    public void markCancelled() {}

    /** Whether an earlier run did {@link #markCancelled}. */
    public boolean wasCancelled() {
        return false;
    }

    /** Stops counting it against its limit. */
    public void release() {
        quota.giveBack(job);
    }

    /** Deletes its files, soon. */
    public void delete() {}

    static final class InMemory extends KeptRequest {
        private volatile @Nullable ProofRequest request;
        private volatile @Nullable CheckedRequest checked;

        InMemory(JobInfo job, Quota quota, ProofRequest request) {
            super(job, quota);
            this.request = request;
        }

        @Override
        public ProofRequest read() {
            ProofRequest raw = request;
            if (raw == null) {
                throw new CancellationException("the job has ended");
            }
            return raw;
        }

        @Override
        public synchronized CheckedRequest check(Function<ProofRequest, CheckedRequest> checker) {
            ProofRequest raw = read();
            CheckedRequest known = Objects.requireNonNullElseGet(checked, () -> checker.apply(raw));
            checked = request == null ? null : known;
            return known;
        }

        @Override
        public void release() {
            super.release();
            request = null;
            checked = null;
        }
    }

    /** The inputs are a cache beside the request. Their checksums are in memory, so a restart makes them again. */
    static final class Spooled extends KeptRequest {
        private final Spool spool;
        private final Executor cleaner;
        private long @Nullable [] checksums;

        /** What the next step would read back at once, for as long as the garbage collector has left it. Each serves once. */
        private final AtomicReference<WeakReference<ProofRequest>> freshRequest =
                new AtomicReference<>(new WeakReference<>(null));

        private WeakReference<byte[]> freshInput = new WeakReference<>(null);

        Spooled(JobInfo job, Quota quota, Spool spool, Executor cleaner) {
            super(job, quota);
            this.spool = spool;
            this.cleaner = cleaner;
        }

        /** Spares a WindowPoSt that is checked at once from reading its 60 MB back. */
        void written(ProofRequest request) {
            if (job.work() == WorkClass.WINDOW) {
                freshRequest.set(new WeakReference<>(request));
            }
        }

        @Override
        public ProofRequest read() throws IOException {
            ProofRequest fresh =
                    freshRequest.getAndSet(new WeakReference<>(null)).get();
            return fresh != null ? fresh : RequestFile.read(spool.request(job.id()), job.digest());
        }

        @Override
        public synchronized CheckedRequest check(Function<ProofRequest, CheckedRequest> checker) throws IOException {
            checksums = null;
            CheckedRequest checked = checker.apply(read());
            long[] sums = new long[checked.partitions()];
            try (OutputStream out = Files.newOutputStream(spool.inputs(job.id()))) {
                for (int partition = 0; partition < sums.length; partition++) {
                    byte[] input = checked.partitionInput(partition);
                    sums[partition] = checksum(input);
                    out.write(input);
                    if (partition == 0 && job.work() == WorkClass.WINDOW) {
                        freshInput = new WeakReference<>(input);
                    }
                }
                checksums = sums;
            } catch (IOException e) {
                LOG.warn("Job {} will be parsed again for its next partition: {}", job.id(), e.getMessage());
            }
            return checked;
        }

        @Override
        public synchronized byte[] input(int partition, Function<ProofRequest, CheckedRequest> checker)
                throws IOException {
            byte[] fresh = partition == 0 ? freshInput.get() : null;
            if (fresh != null) {
                freshInput.clear();
                return fresh;
            }
            if (checksums != null) {
                long expected = checksums[partition];
                Optional<byte[]> cached = read(partition).filter(input -> checksum(input) == expected);
                if (cached.isPresent()) {
                    return cached.get();
                }
                LOG.warn("{} is damaged, and is made again from the request", spool.inputs(job.id()));
            }
            return super.input(partition, checker);
        }

        @Override
        public void markCancelled() {
            try {
                spool.markCancelled(job.id());
            } catch (IOException e) {
                LOG.debug("Job {} could not be marked as cancelled", job.id(), e);
            }
        }

        @Override
        public boolean wasCancelled() {
            return spool.isCancelled(job.id());
        }

        @Override
        public void delete() {
            cleaner.execute(this::deleteNow);
        }

        /** The lock waits for a check that is still writing inputs. */
        private synchronized void deleteNow() {
            checksums = null;
            try {
                spool.remove(job.id());
            } catch (IOException e) {
                LOG.warn("The files of job {} stay until the next start: {}", job.id(), e.toString());
            }
        }

        private Optional<byte[]> read(int partition) {
            int length = PartitionInput.byteLength(CircuitId.parse(job.circuit()));
            try (InputStream in = Files.newInputStream(spool.inputs(job.id()))) {
                in.skipNBytes((long) partition * length);
                return Optional.of(in.readNBytes(length));
            } catch (IOException _) {
                return Optional.empty();
            }
        }

        private static long checksum(byte[] bytes) {
            var crc = new CRC32C();
            crc.update(bytes);
            return crc.getValue();
        }
    }
}
