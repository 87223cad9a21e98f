package sluice.app.doctor;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;
import sluice.app.config.Settings;
import sluice.cluster.MemberSettings;
import sluice.cluster.NodeAddress;
import sluice.cluster.NodeRole;
import sluice.cluster.PeerProbe;
import sluice.gateway.cuzk.Endpoint;
import sluice.gateway.cuzk.ListenerSettings;
import sluice.groth16.SluiceException;

/** Checks of the ports that a node would open, of its certificates, and of the peers that it would join. */
record NetworkChecks(Settings settings) {
    List<Finding> run() {
        List<Finding> findings = new ArrayList<>();
        if (settings.cluster().has(NodeRole.GATEWAY)) {
            ListenerSettings listener = settings.service().listener();
            findings.add(address(listener));
            listener.tls().map(Certificates::ofListener).ifPresent(findings::add);
        }
        settings.http()
                .address(settings.cluster().has(NodeRole.GATEWAY))
                .map(this::dashboard)
                .ifPresent(findings::add);
        try {
            settings.cluster().member().map(this::cluster).ifPresent(findings::addAll);
        } catch (SluiceException | IOException e) {
            findings.add(Finding.fail(
                    "cluster", e, "correct the settings under cluster; 'sluice cluster init' makes certificates"));
        }
        return findings;
    }

    private Finding dashboard(NodeAddress address) {
        Finding port = port("dashboard", new Endpoint.Tcp(address.host(), address.port()), "http.listen");
        boolean optional =
                port.level() == Finding.Level.FAIL && !settings.http().required();
        return optional ? Finding.warn(port.subject(), port.detail(), port.fix()) : port;
    }

    private List<Finding> cluster(MemberSettings member) {
        List<Finding> findings = new ArrayList<>();
        findings.add(member.credentials()
                .map(own -> Certificates.expiry("node certificate", own.name(), own.expiry(), "sluice cluster init"))
                .orElseGet(() -> Finding.warn(
                        "node certificate",
                        "there is none, so whoever reaches " + member.address() + " can join",
                        "sluice cluster init, and set cluster.certificate")));
        findings.add(port(
                "cluster port",
                new Endpoint.Tcp(member.bindHost(), member.address().port()),
                "cluster.bind"));
        member.join().stream()
                .filter(peer -> !peer.equals(member.address()))
                .forEach(peer -> findings.add(peer(peer, member)));
        return findings;
    }

    /** A peer that is down is only a warning, since some node has to be the first to start. */
    private static Finding peer(NodeAddress peer, MemberSettings member) {
        String subject = "peer " + peer;
        try {
            PeerProbe.reach(peer, member.credentials());
            return Finding.ok(subject, member.credentials().isPresent() ? "answers, with our authority" : "answers");
        } catch (SluiceException e) {
            return Finding.fail(subject, e, "correct cluster.join, or this machine's DNS");
        } catch (SSLException e) {
            return Finding.fail(
                    subject,
                    "it shows no certificate from this node's authority",
                    "make both nodes' files with 'sluice cluster init' in one folder");
        } catch (IOException e) {
            return Finding.warn(
                    subject, "no answer: " + e.getMessage(), "start that node, and open its port in the firewall");
        }
    }

    private static Finding address(ListenerSettings listener) {
        return switch (listener.endpoint()) {
            case Endpoint.Unix unix ->
                Finding.of(
                        "address",
                        "make its folder writable or choose another grpc.listen; with the package, start sluice.socket",
                        () -> socket(unix));
            case Endpoint.Tcp tcp -> port("address", tcp, "grpc.listen");
        };
    }

    /** It does not connect, since that would make systemd start the service. */
    private static String socket(Endpoint.Unix unix) throws IOException {
        if (!Files.exists(unix.path())) {
            HostChecks.freeBytes(
                    Objects.requireNonNull(unix.path().toAbsolutePath().getParent()));
            return unix + " can be made";
        }
        if (!Files.readAttributes(unix.path(), BasicFileAttributes.class).isOther()) {
            throw new SluiceException(unix.path() + " exists and is not a socket");
        }
        return unix + " is a socket";
    }

    private static Finding port(String subject, Endpoint.Tcp tcp, String setting) {
        try (var _ = new ServerSocket(tcp.port(), 1, InetAddress.getByName(tcp.host()))) {
            return Finding.ok(subject, tcp + " is free");
        } catch (IOException e) {
            return Finding.fail(
                    subject,
                    "cannot listen on " + tcp + ": " + e.getMessage(),
                    "stop what is there (cuzk, Sluice or sluice.socket), or choose another " + setting);
        }
    }
}
