package sluice.app.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import sluice.filecoin.MinerId;
import sluice.gateway.lotus.rpc.ApiInfo;
import sluice.groth16.SluiceException;
import sluice.telemetry.chain.ChainSettings;

/** Reads the settings under {@code chain}. As with {@link LotusOptions}, no token enters {@link Settings}. */
public final class ChainOptions {
    public static final String VARIABLE = "FULLNODE_API_INFO";

    private static final String MINERS = "chain.miners";
    private static final String API = "chain.api";
    private static final String TOKEN_FILE = "chain.token-file";

    /** Each adds to every report of its gateway. */
    private static final int MOST_MINERS = 100;

    private ChainOptions() {}

    /** Off unless {@code chain.miners} is set. A shell that has the variable for Lotus's own commands changes nothing. */
    public static ChainSettings read(Settings settings) {
        return read(settings, System.getenv());
    }

    static ChainSettings read(Settings settings, Map<String, String> environment) {
        var values = new Values(settings.config());
        List<Long> miners =
                values.list(MINERS, MinerId::parse).stream().distinct().toList();
        Optional<Duration> preload = values.unless("off", "chain.preload", values::duration);
        Duration patience = values.duration("chain.request-patience");
        Optional<ApiInfo> address = LotusOptions.apiAddress(values, API);
        boolean hasFile = values.optionalPath(TOKEN_FILE).isPresent();
        if (miners.size() > MOST_MINERS) {
            throw values.invalid(MINERS, "it may name at most " + MOST_MINERS);
        } else if (miners.isEmpty()) {
            if (hasFile || address.isPresent()) {
                throw values.invalid(MINERS, "a chain node is set, so name the miners to follow, such as [f01234]");
            }
            return ChainSettings.OFF;
        }
        List<ApiInfo> nodes = hasFile
                ? List.of(LotusOptions.fromTokenFile(values, TOKEN_FILE, address))
                : address.map(List::of).orElseGet(() -> fromVariable(environment.getOrDefault(VARIABLE, "")));
        return new ChainSettings(nodes, miners, preload, patience);
    }

    /** Lotus takes several nodes there, with commas between them. */
    private static List<ApiInfo> fromVariable(String text) {
        try {
            if (text.isBlank()) {
                throw new SluiceException("it is not set, and " + MINERS + " needs it, " + API + " or " + TOKEN_FILE);
            }
            return Stream.of(text.split(",", -1)).map(ApiInfo::parse).toList();
        } catch (SluiceException e) {
            throw new SluiceException(
                    "bad " + VARIABLE + ": " + e.getMessage() + ". 'lotus auth api-info --perm read' prints it", e);
        }
    }
}
