package sluice.gateway.lotus;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import sluice.actors.attempts.Diagnosis;
import sluice.gateway.ProvingService;
import sluice.gateway.jobs.JobInfo;
import sluice.gateway.jobs.JobResult;
import sluice.gateway.jobs.JobResult.Outcome;
import sluice.gateway.jobs.JobView;
import sluice.gateway.jobs.OwedAnswer;
import sluice.gateway.lotus.miner.MinerApi;
import sluice.gateway.lotus.miner.WorkerTypes.CallError;
import sluice.gateway.lotus.miner.WorkerTypes.CallId;
import sluice.groth16.SluiceException;

/**
 * Brings the results of sealing calls to one miner, which waits for each without a time limit.
 *
 * <p>The miner tries a failed C2 again after a minute, and seals the sector afresh after the third failure. So a fault of
 * Sluice's own must not fail a sector three times in three minutes: a sector's first failure is reported at once, and a
 * further one only when some other sector has been proved since, or after a long wait.
 */
final class Deliveries {
    private static final Logger LOG = LoggerFactory.getLogger(Deliveries.class);

    private final MinerApi miner;
    private final ProvingService service;
    private final Executor threads;
    private final Pace pace;
    private final Set<OwedAnswer> underWay = ConcurrentHashMap.newKeySet();

    Deliveries(MinerApi miner, ProvingService service, Executor threads, Pace pace) {
        this.miner = miner;
        this.service = service;
        this.threads = threads;
        this.pace = pace;
    }

    /** Delivers a job's result once it has one. This may be repeated. */
    void start(OwedAnswer answer, ReturnAddress address) {
        if (underWay.add(answer)) {
            threads.execute(() -> {
                try {
                    deliver(answer, address);
                } catch (InterruptedException _) {
                    // It stays owed until the next start.
                } finally {
                    underWay.remove(answer);
                }
            });
        }
    }

    /** Takes up the answers that were owed at the last stop. */
    void resume(Predicate<ReturnAddress> isThisMiners) {
        for (OwedAnswer answer : service.owed()) {
            ReturnAddress.parse(answer.replyTo()).filter(isThisMiners).ifPresent(address -> start(answer, address));
        }
    }

    /** Whether a proof is ready and has yet to reach the miner. */
    boolean busy() {
        return underWay.stream()
                .flatMap(answer -> service.job(answer.jobId()).stream())
                .anyMatch(Deliveries::isProved);
    }

    /** Fails the calls that this gateway took and no longer knows, as after the loss of its data folder. */
    void failLostCalls(Predicate<CallId> wasTakenHere) throws InterruptedException {
        Map<CallId, String> open = miner.openCalls(); // First, since a call is owed here before it is open there.
        Set<CallId> owed = service.owed().stream()
                .flatMap(answer -> ReturnAddress.parse(answer.replyTo()).stream())
                .map(ReturnAddress::call)
                .collect(Collectors.toSet());
        for (CallId call : open.keySet()) {
            if (wasTakenHere.test(call) && !owed.contains(call)) {
                LotusTask task = LotusTask.C2.taskType().equals(open.get(call)) ? LotusTask.C2 : LotusTask.PR2;
                giveBack(task, call, "Sluice has lost this call");
            }
        }
    }

    /** Fails a call that is not in the store. If the miner cannot be told now, it is told of a lost call when next attached. */
    void giveBack(LotusTask task, CallId call, String why) throws InterruptedException {
        LOG.warn(
                "The miner at {} must ask again for {} of sector {}: {}",
                miner,
                task,
                call.sector().number(),
                why);
        try {
            miner.returnResult(task.method(), call, null, new CallError(CallError.WORKER_RESTARTED, why));
        } catch (SluiceException e) {
            LOG.warn("The miner at {} cannot be told so: {}", miner, e.getMessage());
        }
    }

    private void deliver(OwedAnswer answer, ReturnAddress address) throws InterruptedException {
        long sector = address.call().sector().number();
        for (boolean warned = false; ; warned = true) {
            try {
                Optional<JobResult> result = await(answer);
                if (result.isPresent()) {
                    report(address, result.get());
                    service.delivered(answer);
                    LOG.info("The miner at {} has its answer for {} of sector {}", miner, address.task(), sector);
                }
                return;
            } catch (RuntimeException e) {
                if (!warned) {
                    LOG.warn("{} of sector {} waits to be delivered: {}", address.task(), sector, e.getMessage());
                }
                Thread.sleep(pace.poll());
            }
        }
    }

    private void report(ReturnAddress address, JobResult result) throws InterruptedException {
        if (result.outcome() == Outcome.COMPLETED) {
            miner.returnResult(address.task().method(), address.call(), result.proof(), null);
        } else {
            var error = new CallError(CallError.UNKNOWN, "Sluice job " + result.jobId() + ": " + result.error());
            miner.returnResult(address.task().method(), address.call(), null, error);
        }
    }

    /** The job's result, once it may be reported. */
    private Optional<JobResult> await(OwedAnswer answer) throws InterruptedException {
        Optional<JobResult> result = result(answer);
        if (result.filter(this::isHeld).isPresent()) {
            LOG.warn(
                    "Job {} is not its sector's first failure, and a third would have the sector sealed again. The miner"
                            + " is told when another sector has been proved, or after {} minutes",
                    answer.jobId(),
                    pace.hold().toMinutes());
        }
        while (result.filter(this::isHeld).isPresent()) {
            Thread.sleep(pace.poll());
            result = result(answer);
        }
        return result;
    }

    private Optional<JobResult> result(OwedAnswer answer) throws InterruptedException {
        try {
            var ended = service.result(answer.jobId());
            return ended.isEmpty() ? Optional.empty() : Optional.of(ended.get().get());
        } catch (ExecutionException e) {
            throw new IllegalStateException("a job ends with a result, however it does", e);
        }
    }

    /** It goes by the stored jobs, so a restart changes nothing. */
    private boolean isHeld(JobResult result) {
        Diagnosis diagnosis = result.diagnosis();
        Optional<JobView> job = service.job(result.jobId());
        if (result.outcome() == Outcome.COMPLETED
                || (diagnosis != null && diagnosis.cause() == Diagnosis.Cause.REQUEST)
                || job.isEmpty()
                || Duration.ofMillis(System.currentTimeMillis() - endOf(job.get()))
                                .compareTo(pace.hold())
                        >= 0) {
            return false;
        }
        JobInfo info = job.get().info();
        List<JobView> others = service.changesSince(0).ended().stream()
                .filter(other -> other.info().circuit().equals(info.circuit())
                        && !other.info().id().equals(info.id()))
                .toList();
        boolean repeated = others.stream()
                .anyMatch(other -> !isProved(other) && other.info().requestId().equals(info.requestId()));
        return repeated && others.stream().noneMatch(other -> isProved(other) && endOf(other) > endOf(job.get()));
    }

    private static boolean isProved(JobView job) {
        return job.result()
                .filter(result -> result.outcome() == Outcome.COMPLETED)
                .isPresent();
    }

    private static long endOf(JobView job) {
        return job.info().acceptedAt() + job.result().orElseThrow().timings().totalMs();
    }
}
