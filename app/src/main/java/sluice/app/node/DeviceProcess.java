package sluice.app.node;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import sluice.app.config.Settings;
import sluice.cluster.MemberSettings;
import sluice.cluster.Membership;
import sluice.cluster.child.ChildLauncher;
import sluice.cluster.child.ChildProcess;
import sluice.gpu.GpuWorker;

/** A device's process: an ordinary node, with the device and synthesis beside it, that is the child of another. */
final class DeviceProcess {
    static final String FLAG = "--supervised";

    private DeviceProcess() {}

    /** Called in the parent. */
    static ChildLauncher launch(String id, Wiring wiring) {
        ProcessBuilder command = ChildJvm.of(wiring.mainClass(), List.of("serve", FLAG));
        command.command().add(1, "-Dsluice.process=" + id + "/");
        return new ChildLauncher(command);
    }

    /** Called in the child. It never returns. */
    static void run(Wiring wiring) throws IOException {
        // Neither needs its settings, which the parent is still working out.
        GpuWorker.prepareTest();
        var _ = CompletableFuture.runAsync(ConfigFactory::defaultReference);
        ChildProcess.run(child -> serve(child, wiring));
    }

    /** Opening the card and opening the port each take most of a second, and so go side by side. */
    private static void serve(ChildProcess child, Wiring wiring) throws IOException {
        ChildSettings given = ChildSettings.parse(child.settings());
        CompletableFuture<MemberSettings> member = CompletableFuture.supplyAsync(given::member);
        Settings settings = Settings.parse(given.settings());
        settings.applyLogging();
        var node = new NodeAssembly(given.name(), child.process(), settings, wiring);
        CompletableFuture<Membership> listening = member.thenApplyAsync(node::listen);
        node.addActorsOf(given, Devices.choose(settings).first(), child::giveUp);
        Membership membership = node.join(listening.join());
        child.follow(membership);
        node.ready().join();
        membership.joined().join();
        node.observer().ready();
        child.ready();
        node.preload();
    }
}
