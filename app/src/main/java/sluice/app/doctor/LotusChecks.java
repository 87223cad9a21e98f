package sluice.app.doctor;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import sluice.app.config.LotusOptions;
import sluice.app.config.Settings;
import sluice.cluster.NodeRole;
import sluice.filecoin.CircuitId;
import sluice.gateway.cuzk.ListenerSettings;
import sluice.gateway.intake.Access;
import sluice.gateway.intake.Intake;
import sluice.gateway.lotus.LotusSettings;
import sluice.gateway.lotus.WayBack;
import sluice.gateway.lotus.miner.MinerApi;
import sluice.gateway.lotus.miner.MinerStorage;
import sluice.groth16.SluiceException;
import sluice.params.ParameterStore;

/** Checks of each lotus-miner that a gateway would work for. They change nothing in the miner. */
final class LotusChecks {

    private final Settings settings;
    private final ParameterStore store;
    private final List<Finding> findings = new ArrayList<>();

    LotusChecks(Settings settings, ParameterStore store) {
        this.store = store;
        this.settings = settings;
    }

    List<Finding> run() {
        try {
            if (settings.cluster().has(NodeRole.GATEWAY)) {
                LotusOptions.read(settings).ifPresent(lotus -> lotus.miners().forEach(miner -> check(lotus, miner)));
            }
        } catch (SluiceException e) {
            findings.add(Finding.fail("lotus", e, "see docs/lotus.md"));
        }
        return findings;
    }

    private void check(LotusSettings lotus, LotusSettings.Miner entry) {
        String subject = "lotus " + entry.api();
        try (var miner = new MinerApi(entry.api())) {
            String advice = "start the miner, and give Sluice what 'lotus-miner auth api-info --perm admin' prints";
            if (!ask(subject, advice, () -> "Lotus " + miner.version() + " speaks the miner API")
                    || !ask(subject, advice, () -> token(miner))) {
                return;
            }
            ask(
                    subject,
                    "'sluice params fetch' its sector size, or take the task out of lotus.tasks",
                    () -> keys(miner, entry));
            ask(
                    subject,
                    "open the port of lotus.listen to the miner, or set lotus.advertise; restart a Sluice that predates these settings",
                    () -> "the miner reaches this machine at " + WayBack.check(lotus, miner, intake()));
            if (entry.tasks().stream().anyMatch(task -> task.kind().isPost())) {
                storage(subject, miner.storage());
            }
        }
    }

    private static String token(MinerApi miner) throws InterruptedException {
        miner.requireAdmin();
        return "the token is an admin's";
    }

    private String keys(MinerApi miner, LotusSettings.Miner entry) throws InterruptedException {
        MinerApi.Actor actor = miner.actor();
        List<CircuitId> circuits = entry.tasks().stream()
                .sorted()
                .map(task -> new CircuitId(task.kind(), actor.size()))
                .toList();
        for (CircuitId circuit : circuits) {
            if (settings.params().notNeeded().contains(circuit)) {
                throw new SluiceException(actor.address() + " needs " + circuit + ", which is in params.not-needed");
            }
            var _ = store.key(circuit);
        }
        return actor.address() + " has " + actor.size().title() + " sectors, and the keys of " + circuits + " are here";
    }

    private void storage(String subject, MinerStorage storage) {
        String advice =
                "set the miner's API.RemoteListenAddress, or that worker's --listen, to an address that this machine reaches";
        try {
            for (MinerStorage.Store store : storage.stores()) {
                if (store.urls().isEmpty()) {
                    findings.add(Finding.fail(subject, "storage " + store.id() + " has no URL", advice));
                }
                for (String url : store.urls()) {
                    String place = "storage " + store.id() + " at " + url;
                    findings.add(storage.probe(store, url)
                            .map(why -> Finding.fail(subject, place + ": " + why, advice))
                            .orElseGet(() -> Finding.ok(subject, place + " answers")));
                }
            }
        } catch (SluiceException | InterruptedException e) {
            findings.add(Finding.fail(subject, e, "see whether 'lotus-miner storage list' works"));
        }
    }

    private boolean ask(String subject, String fix, Finding.Probe question) {
        findings.add(Finding.of(subject, fix, question));
        return findings.getLast().level() == Finding.Level.OK;
    }

    private Intake intake() {
        ListenerSettings listener = settings.service().listener();
        var access = new Access(listener.allowedNetworks(), Optional.empty());
        return new Intake(access, listener.intakeBytes(), listener.receiveTimeout(), new SimpleMeterRegistry());
    }
}
