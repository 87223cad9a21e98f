package sluice.app.node;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.pekko.actor.typed.ActorRef;
import picocli.CommandLine;
import sluice.actors.protocol.Message;
import sluice.actors.protocol.Message.Chunk;
import sluice.filecoin.CircuitId;
import sluice.groth16.params.GeneratorMultiplier;
import sluice.groth16.params.ParameterFile;
import sluice.groth16.prover.Backend;
import sluice.groth16.prover.Checkpoint;
import sluice.groth16.prover.DeviceFaultException;
import sluice.groth16.prover.GroupSums;
import sluice.groth16.prover.LoadedCircuit;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Witness;

/** {@code sluice serve}, with faults that a test sets off through {@link Trigger}s. Its device processes have them too. */
public final class RiggedServe {
    static final String FOLDER_PROPERTY = "sluice.test.triggers";

    private static final CircuitId RIGGED = CircuitId.parse("wpost-2k");

    private RiggedServe() {}

    /** The first argument is {@code serve}. */
    public static void main(String[] arguments) {
        var serve = new ServeCommand(new Wiring(RiggedServe.class.getName(), RiggedServe::deliver, Card::new));
        System.exit(new CommandLine(serve).execute(Arrays.copyOfRange(arguments, 1, arguments.length)));
    }

    private static Path folder() {
        return Path.of(System.getProperty(FOLDER_PROPERTY));
    }

    private static void deliver(ActorRef<Message> to, Message message) {
        if (message instanceof Chunk chunk) {
            if (chunk.offset() > 0 && Trigger.HOLD_CHUNKS.isSet(folder())) {
                Trigger.HOLDING.set(folder());
                return;
            }
            if (Trigger.CORRUPT_CHUNK.clear(folder())) {
                chunk.bytes()[0] ^= 1;
            }
        }
        to.tell(message);
    }

    private record Card(Backend real) implements Backend {
        @Override
        public String description() {
            return real.description();
        }

        @Override
        public DeviceMemory deviceMemory() {
            return real.deviceMemory();
        }

        @Override
        public Footprint footprint(Shape shape) {
            return real.footprint(shape);
        }

        @Override
        public LoadedCircuit load(Shape shape, ParameterFile parameters, long deviceBytes, Checkpoint checkpoint) {
            LoadedCircuit circuit = real.load(shape, parameters, deviceBytes, checkpoint);
            return parameters.path().endsWith(RIGGED.paramsFile().name()) ? new Circuit(circuit) : circuit;
        }

        @Override
        public GeneratorMultiplier generatorMultiplier() {
            return real.generatorMultiplier();
        }

        @Override
        public void close() {
            real.close();
        }
    }

    private record Circuit(LoadedCircuit real) implements LoadedCircuit {
        @Override
        public List<GroupSums> prove(List<Witness> witnesses, Checkpoint checkpoint) {
            while (Trigger.HOLD_PROOF.isSet(folder())) {
                Trigger.HOLDING.set(folder());
                if (Trigger.DEVICE_FAULT.clear(folder())) {
                    throw new DeviceFaultException("an illegal address");
                }
                checkpoint.before(Checkpoint.Phase.TRANSFORMS);
                LockSupport.parkNanos(50_000_000);
            }
            return real.prove(witnesses, checkpoint);
        }

        @Override
        public long hostBytes() {
            return real.hostBytes();
        }

        @Override
        public long deviceBytes() {
            return real.deviceBytes();
        }

        @Override
        public void close() {
            real.close();
        }
    }
}
