package sluice.telemetry.agent;

import java.util.List;
import java.util.Optional;
import sluice.actors.protocol.ControlResult;
import sluice.gateway.ProvingService;
import sluice.gateway.jobs.Usage;
import sluice.gateway.upstream.Router;
import sluice.groth16.SluiceException;
import sluice.telemetry.jobs.JobIndex;
import sluice.telemetry.jobs.JobRow;
import sluice.telemetry.report.GatewayHealth;
import sluice.telemetry.report.Host;

/** The part of a node's telemetry that only a gateway has. */
final class GatewayWatch {
    private final ProvingService service;
    private final Optional<Router> router;
    private final JobIndex jobs;
    private final ReadinessWatch readiness = new ReadinessWatch();

    GatewayWatch(String name, ProvingService service, int checkThreads, Optional<Router> router) {
        this.router = router;
        this.service = service;
        this.jobs = new JobIndex(name, checkThreads, service::changesSince, service::job);
    }

    JobIndex jobs() {
        return jobs;
    }

    GatewayHealth health(Host.Life life, Host host, long now) {
        return new GatewayHealth(
                readiness.update(service.readiness(), life, now),
                service.troubles(),
                router.map(Router::comparison).orElse(null),
                host.canaries(),
                host.chain().orElse(null));
    }

    /** Empty without an upstream. */
    Optional<ControlResult> route(String name, String changes) {
        try {
            return router.map(own -> ControlResult.done(name, own.change(changes)));
        } catch (SluiceException e) {
            return Optional.of(ControlResult.refused(name, String.valueOf(e.getMessage())));
        }
    }

    /** Stops a job for all its callers, and says whether this did. It blocks until that is stored. */
    boolean cancel(String id) {
        if (service.job(id).filter(job -> job.result().isEmpty()).isEmpty()) {
            return false;
        }
        service.cancelForAll(id).join();
        return service.job(id).map(JobRow.State::of).equals(Optional.of(JobRow.State.CANCELLED));
    }

    List<Usage> usage(String first, String last) {
        return service.usage(first, last);
    }

    String metrics() {
        return service.metrics().scrape();
    }
}
