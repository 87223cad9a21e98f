package sluice.cluster;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;
import sluice.actors.model.Timing;

/** Puts a member's settings as Pekko takes them. */
final class PekkoSettings {
    private PekkoSettings() {}

    /** @param overrides the operator's, which may change anything but the node's identity and transport */
    static ActorSystemSetup of(MemberSettings member, Release release, Timing timing, Config overrides) {
        Config config = identity(member, release)
                .withFallback(overrides)
                .withFallback(failureDetection(timing))
                .withFallback(ConfigFactory.parseResources("sluice-cluster.conf"));
        ActorSystemSetup setup = ActorSystemSetup.create(BootstrapSetup.create(ConfigFactory.load(config)));
        return member.credentials()
                .map(MutualTls::new)
                .map(tls -> setup.and(SSLEngineProviderSetup.create(_ -> tls)))
                .orElse(setup);
    }

    private static Config identity(MemberSettings member, Release release) {
        var roles = Stream.concat(
                member.roles().stream().map(NodeRole::toString),
                Stream.concat(Stream.of("name=" + member.name()), release.asRoles()));
        return ConfigFactory.parseMap(Map.of(
                "pekko.remote.artery.transport", member.credentials().isPresent() ? "tls-tcp" : "tcp",
                "pekko.remote.artery.canonical.hostname", member.address().host(),
                "pekko.remote.artery.canonical.port", member.address().port(),
                "pekko.remote.artery.bind.hostname", member.bindHost(),
                "pekko.cluster.roles", roles.toList()));
    }

    /** A node is unreachable after a little over half the protocol's silence, and is downed one silence later. */
    private static Config failureDetection(Timing timing) {
        return ConfigFactory.parseMap(Map.of(
                "pekko.cluster.failure-detector.heartbeat-interval", timing.tick() + "ms",
                "pekko.cluster.failure-detector.acceptable-heartbeat-pause", timing.silence() / 2 + "ms",
                "pekko.cluster.split-brain-resolver.stable-after", timing.silence() + "ms"));
    }
}
