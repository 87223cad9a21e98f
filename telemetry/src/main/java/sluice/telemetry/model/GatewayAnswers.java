package sluice.telemetry.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import sluice.telemetry.report.NodeState;
import sluice.telemetry.report.Probe;
import sluice.telemetry.report.Snapshot;

/**
 * What a cluster's gateways answer to one question. Each holds its own jobs and usage, so all are asked.
 *
 * @param given by the gateway's name
 * @param silent those that gave no answer
 */
record GatewayAnswers<T>(Map<String, T> given, List<String> silent) {
    /** It blocks. */
    static <T> GatewayAnswers<T> to(Snapshot cluster, Function<Probe, CompletableFuture<T>> question) {
        Map<String, CompletableFuture<Optional<T>>> asked = new TreeMap<>();
        cluster.silentGateways().forEach(name -> asked.put(name, CompletableFuture.completedFuture(Optional.empty())));
        cluster.gateways().stream()
                .filter(NodeState::answering)
                .forEach(gateway -> asked.put(
                        gateway.name(),
                        question.apply(gateway.probe()).handle((answer, _) -> Optional.ofNullable(answer))));
        var answers = new GatewayAnswers<T>(new TreeMap<>(), new ArrayList<>());
        asked.forEach((name, answer) ->
                answer.join().ifPresentOrElse(given -> answers.given.put(name, given), () -> answers.silent.add(name)));
        return answers;
    }
}
