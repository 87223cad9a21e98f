package sluice.app.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import sluice.actors.AttemptSettings;
import sluice.actors.attempts.AttemptPolicy;
import sluice.actors.model.Credits;
import sluice.gateway.GatewaySettings;
import sluice.gateway.canary.CanarySettings;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.ListenerSettings;
import sluice.gateway.upstream.UpstreamSettings;

/** The settings of the gateway role: its port, its upstream, its canary, its job store and its Finalizer. */
public record ServiceSettings(
        ListenerSettings listener,
        Optional<UpstreamSettings> upstream,
        Optional<CanarySettings> canary,
        GatewaySettings jobs,
        AttemptSettings dispatch,
        Duration drainTimeout) {
    static ServiceSettings read(Values values) {
        Endpoint endpoint = values.parsed("grpc.listen", Endpoint::parse);
        return new ServiceSettings(
                new ListenerSettings(
                        endpoint,
                        tls(values),
                        values.optionalPath("grpc.token-file").map(file -> token(file, values)),
                        values.list("grpc.allowed-networks", String::strip),
                        values.budget("grpc.intake"),
                        values.duration("grpc.receive-timeout")),
                UpstreamOptions.read(values, endpoint),
                CanaryOptions.read(values),
                new GatewaySettings(
                        Optional.of(values.path("data-dir")),
                        values.budget("jobs.spool-limit"),
                        values.size("jobs.disk-reserve"),
                        values.duration("jobs.keep-results"),
                        values.duration("jobs.keep-abandoned"),
                        values.count("jobs.check-threads")),
                new AttemptSettings(policy(values), values.count("jobs.finalizer-threads")),
                values.duration("jobs.drain-timeout"));
    }

    private static Optional<ListenerSettings.Tls> tls(Values values) {
        if (values.optionalPath("grpc.tls.certificate").isEmpty()
                && values.optionalPath("grpc.tls.key").isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new ListenerSettings.Tls(values.path("grpc.tls.certificate"), values.path("grpc.tls.key")));
    }

    private static String token(Path file, Values values) {
        try {
            String token = Files.readString(file).strip();
            if (token.isEmpty()) {
                throw values.invalid("grpc.token-file", file + " is empty");
            }
            return token;
        } catch (IOException e) {
            throw values.invalid("grpc.token-file", "cannot read " + file);
        }
    }

    private static AttemptPolicy policy(Values values) {
        int sealing = values.count("jobs.sealing-credits");
        if (sealing > AttemptPolicy.MOST_SEALING_CREDITS) {
            throw values.invalid("jobs.sealing-credits", "it must be at most " + AttemptPolicy.MOST_SEALING_CREDITS);
        }
        Credits usual = AttemptPolicy.DEFAULT.credits();
        return AttemptPolicy.DEFAULT.withCredits(new Credits(usual.winning(), usual.window(), sealing));
    }
}
