package sluice.app.doctor;

import java.util.ArrayList;
import java.util.List;
import sluice.app.config.ChainOptions;
import sluice.app.config.Settings;
import sluice.cluster.NodeRole;
import sluice.filecoin.CircuitId;
import sluice.gateway.lotus.rpc.ApiInfo;
import sluice.groth16.SluiceException;
import sluice.params.ParameterStore;
import sluice.telemetry.chain.ChainNode;
import sluice.telemetry.chain.ChainSettings;
import sluice.telemetry.chain.MinerWatch;
import sluice.telemetry.report.ChainReport;

/** Reads each miner from each chain node, as a gateway would. */
final class ChainChecks {
    private final Settings settings;
    private final ParameterStore store;
    private final List<Finding> findings = new ArrayList<>();

    ChainChecks(Settings settings, ParameterStore store) {
        this.settings = settings;
        this.store = store;
    }

    List<Finding> run() {
        try {
            if (settings.cluster().has(NodeRole.GATEWAY)) {
                ChainSettings chain = ChainOptions.read(settings);
                chain.nodes().forEach(node -> check(node, chain.miners()));
            }
        } catch (SluiceException e) {
            findings.add(Finding.fail("chain", e, "see docs/chain.md"));
        }
        return findings;
    }

    private void check(ApiInfo api, List<Long> miners) {
        String subject = "chain " + api;
        try (var node = new ChainNode(api)) {
            findings.add(
                    node.mayWrite()
                            ? Finding.warn(
                                    subject,
                                    "the token can do more than read",
                                    "give Sluice what 'lotus auth api-info --perm read' prints")
                            : Finding.ok(subject, "it answers, and lets Sluice only read"));
            for (long miner : miners) {
                findings.add(check(subject, node, miner));
            }
        } catch (SluiceException | InterruptedException e) {
            findings.add(Finding.fail(
                    subject, e, "start the node, and give Sluice what 'lotus auth api-info --perm read' prints"));
        }
    }

    private Finding check(String subject, ChainNode node, long id) throws InterruptedException {
        ChainReport.Miner miner;
        try {
            miner = MinerWatch.look(node, id);
        } catch (SluiceException e) {
            return Finding.fail(subject, e, "check chain.miners, and that this is a full node that is in sync");
        }
        String next = miner.deadlines().stream()
                .findFirst()
                .map(deadline -> "its next deadline is " + deadline.index() + ", at epoch " + deadline.openEpoch())
                .orElse("it has no sector to prove");
        String seen =
                "%s needs %s, and as of epoch %d %s".formatted(miner.miner(), miner.circuit(), miner.height(), next);
        try {
            var _ = store.key(CircuitId.parse(miner.circuit()));
            return Finding.ok(subject, seen);
        } catch (SluiceException e) {
            return Finding.warn(subject, seen + ", but " + e.getMessage(), "'sluice params fetch' its sector size");
        }
    }
}
