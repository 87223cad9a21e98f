package sluice.telemetry.chain;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import sluice.actors.model.Credits;
import sluice.actors.model.Held;
import sluice.actors.model.Mode;
import sluice.actors.model.Offer;
import sluice.actors.model.Resident;
import sluice.actors.model.Stage;
import sluice.actors.model.WorkClass;
import sluice.actors.protocol.ControlResult;
import sluice.actors.protocol.Status.GpuStatus;
import sluice.telemetry.Reports;
import sluice.telemetry.report.ChainReport;
import sluice.telemetry.report.ChainReport.Deadline.State;

/** Times are in minutes. A deadline opens every 30, ten after its challenge. */
class PreloaderTest {
    private static final String WPOST = "wpost-32g";
    private static final String POREP = "porep-32g";
    private static final long MINUTE = 60_000;

    private final List<String> ordered = new ArrayList<>();
    private CompletableFuture<List<ControlResult>> outcome =
            CompletableFuture.completedFuture(List.of(ControlResult.done("any", true)));
    private final Preloader preloader = new Preloader(Duration.ofMinutes(2), (device, circuit, _) -> {
        assertThat(circuit).isEqualTo(WPOST);
        ordered.add(device);
        return outcome;
    });

    private List<String> at(long minute, int awaited, GpuStatus... devices) {
        long open = (minute + 15) / 30 * 30 * MINUTE;
        var deadline = new ChainReport.Deadline(
                0,
                0,
                open - 10 * MINUTE,
                open,
                open + 30 * MINUTE,
                IntStream.range(0, awaited).boxed().toList(),
                List.of(),
                List.of(),
                List.of(),
                false,
                false,
                false,
                State.TO_COME);
        ordered.clear();
        preloader.act(
                List.of(new ChainReport.Miner("f01000", WPOST, 1L, "", List.of(deadline), ChainReport.Audit.NONE)),
                List.of(devices),
                minute * MINUTE);
        return ordered;
    }

    private static GpuStatus idle(String name, String... loaded) {
        return device(name, Reports.offer(Mode.SERVING, WPOST), List.of(), loaded);
    }

    private static GpuStatus busy(String name, String circuit, String... loaded) {
        var held = new Held(null, circuit, work(circuit), Stage.PROVING, false);
        return device(name, Reports.offer(Mode.SERVING, WPOST), List.of(held), loaded);
    }

    private static GpuStatus device(String name, Offer offer, List<Held> held, String... loaded) {
        List<Resident> resident = Stream.of(loaded)
                .map(circuit -> new Resident(circuit, work(circuit), 0, 0, 0, false))
                .toList();
        return new GpuStatus(name, "", "", offer, Credits.NONE, 0, held, resident, null, 0, 0, 0, 0, List.of());
    }

    private static WorkClass work(String circuit) {
        return circuit.equals(POREP) ? WorkClass.SEALING : WorkClass.WINDOW;
    }

    @Test
    void itLoadsOnceBeforeTheChallengeAndOnceBeforeTheOpeningIfNoRequestHasCome() {
        assertThat(at(17, 1, idle("a"))).isEmpty();
        assertThat(at(18, 1, idle("a"))).containsExactly("a");
        assertThat(at(27, 1, idle("a"))).isEmpty();
        assertThat(at(28, 1, idle("a"))).containsExactly("a");
        assertThat(at(35, 1, idle("a"))).isEmpty();

        assertThat(at(48, 1, idle("a"))).containsExactly("a");
        assertThat(at(58, 0, idle("a"))).isEmpty();
    }

    @Test
    void aDeviceThatComesLateIsStillLoaded() {
        assertThat(at(18, 1)).isEmpty();
        assertThat(at(21, 1, idle("a"))).containsExactly("a");
    }

    @Test
    void itDisturbsNoMoreDevicesThanThereArePartitionsAndTheBusyLast() {
        GpuStatus[] devices = {
            busy("a", POREP, POREP),
            idle("b"),
            busy("c", POREP, POREP, WPOST),
            busy("other-size", "wpost-64g", "wpost-64g"),
            device("drained", Reports.offer(Mode.DRAINED, WPOST), List.of()),
            device("hedge", Reports.offer(Mode.SERVING, WPOST).asHedge(), List.of()),
            device("sealing-only", Reports.offer(Mode.SERVING, POREP), List.of())
        };
        assertThat(at(18, 2, devices)).containsExactly("c", "b");
        assertThat(at(48, 9, devices)).containsExactly("c", "b", "a");
    }

    @Test
    void aDeviceWhoseSealingTakesTheRoomBackIsLeftToSealUntilBothFit() {
        GpuStatus sealing = busy("a", POREP, POREP);
        assertThat(at(18, 1, sealing)).containsExactly("a");
        assertThat(at(20, 1, sealing)).isEmpty();
        assertThat(at(28, 1, sealing)).isEmpty();
        assertThat(at(48, 1, sealing)).isEmpty();
        assertThat(at(49, 1, idle("a", POREP))).containsExactly("a");
        assertThat(at(50, 1, idle("a", POREP, WPOST))).isEmpty();
        assertThat(at(78, 1, sealing)).containsExactly("a");
    }

    @Test
    void aSlowLoadIsNotTakenForWantOfRoom() {
        outcome = new CompletableFuture<>();
        GpuStatus sealing = busy("a", POREP, POREP);
        assertThat(at(18, 1, sealing)).containsExactly("a");
        assertThat(at(20, 1, sealing)).isEmpty();
        assertThat(at(48, 1, sealing)).containsExactly("a");
    }
}
