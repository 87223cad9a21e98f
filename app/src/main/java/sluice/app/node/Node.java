package sluice.app.node;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorSystem;
import sluice.actors.Site;
import sluice.app.config.Settings;
import sluice.app.params.ParameterFolder;
import sluice.filecoin.circuit.ShapeCache;
import sluice.gateway.GatewaySettings;
import sluice.gateway.ProvingService;
import sluice.gpu.GpuWorker;
import sluice.groth16.prover.Backend;
import sluice.synth.FilecoinSynthesizer;
import sluice.synth.SynthesisWorker;

/** Every role in one process: a gateway, a Coordinator, a SynthesisWorker, and a GpuWorker for each device. */
public final class Node implements AutoCloseable {
    /** What has been started, the latest first. */
    private final Deque<Runnable> closers = new ArrayDeque<>();

    private final Site site;
    private final ProvingService service;

    /**
     * Returns as soon as jobs can be submitted. They are held until the workers are {@linkplain #ready ready}.
     *
     * @param onDeviceFault is told when a device has failed in a way that only a new process can clear
     */
    public Node(Settings settings, GatewaySettings jobs, Devices devices, Consumer<String> onDeviceFault)
            throws IOException {
        site = new Site("local", settings.timing());
        closers.push(site::close);
        try {
            service = ProvingService.open(
                    jobs, site, settings.service().dispatch(), settings.params().dir());
            closers.push(service::close);
            addWorkers(settings, devices, onDeviceFault);
            ActorSystem<Void> system =
                    ActorSystem.create(site.standalone(), "sluice", ConfigFactory.load(settings.config()));
            closers.push(() -> {
                system.terminate();
                system.getWhenTerminated().toCompletableFuture().join();
            });
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    private void addWorkers(Settings settings, Devices devices, Consumer<String> onDeviceFault) {
        var circuits = new FolderCircuits(
                new ParameterFolder(settings.params().dir()),
                new ShapeCache(settings.shapeDir()),
                settings.params().allowTest());
        var share = settings.workers().forOneOf(devices.all().size());
        for (Device device : devices.all()) {
            Backend backend = device.open();
            closers.addLast(backend::close); // After the site, whose worker uses it.
            var _ = new GpuWorker(site, device.id(), backend, circuits, share, onDeviceFault);
        }
        var _ = new SynthesisWorker(site, settings.workers().synthesis(), new FilecoinSynthesizer());
    }

    public ProvingService service() {
        return service;
    }

    /** Completes when the kept circuits are loaded and warm. */
    public CompletableFuture<Void> ready() {
        return site.ready();
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
