package sluice.app.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import sluice.app.Cli;

/**
 * Network namespaces on one bridge, all inside a user namespace: they need no privilege, touch nothing of the machine's
 * own network, and vanish with this JVM. It needs {@code unshare}, {@code nsenter} and {@code ip}.
 */
final class Namespaces implements AutoCloseable {
    static final String SUBNET = "10.77.0.";

    private final List<Process> holders = new ArrayList<>();
    private final Process hub;

    Namespaces() throws Exception {
        hub = hold(List.of("unshare", "--user", "--map-root-user", "--net"));
        run(hub, "ip link add hub type bridge && ip link set hub up");
    }

    /** Makes a host with this last byte of its address, and returns a command that runs its arguments there. */
    List<String> add(int host) throws Exception {
        Process holder = hold(Cli.words(enter(hub), "unshare", "--net"));
        run(hub, "ip link add port%d type veth peer name eth0 netns %d".formatted(host, holder.pid()));
        run(holder, "ip addr add " + SUBNET + host + "/24 dev eth0 && ip link set eth0 up && ip link set lo up");
        mend(host);
        return enter(holder);
    }

    /** Its link stays up, and its packets vanish. */
    void cut(int host) throws Exception {
        run(hub, "ip link set port%d nomaster".formatted(host));
    }

    void mend(int host) throws Exception {
        run(hub, "ip link set port%d master hub up".formatted(host));
    }

    @Override
    public void close() {
        holders.forEach(Process::destroyForcibly);
    }

    /** A process that keeps a namespace for as long as its standard input is open. */
    private Process hold(List<String> launcher) throws IOException {
        Process holder = new ProcessBuilder(Cli.words(launcher, "sh", "-c", "echo made && exec cat"))
                .redirectErrorStream(true)
                .start();
        holders.add(holder);
        assertThat(holder.inputReader().readLine()).isEqualTo("made");
        return holder;
    }

    private static List<String> enter(Process holder) {
        return Cli.words("nsenter", "--target", holder.pid(), "--user", "--net", "--preserve-credentials");
    }

    private static void run(Process holder, String script) throws Exception {
        Process shell = new ProcessBuilder(Cli.words(enter(holder), "sh", "-c", script))
                .redirectErrorStream(true)
                .start();
        String output = shell.inputReader().readAllAsString();
        assertThat(shell.waitFor()).as(script + ": " + output).isZero();
    }
}
