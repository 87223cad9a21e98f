package sluice.app.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import sluice.gateway.lotus.LotusSettings;
import sluice.gateway.lotus.LotusTask;
import sluice.gateway.lotus.rpc.ApiInfo;
import sluice.groth16.SluiceException;

/**
 * Reads the settings under {@code lotus}. Tokens come from files and from the environment, and never enter {@link
 * Settings}, which is printed and handed to other processes.
 */
public final class LotusOptions {
    public static final String VARIABLE = "MINER_API_INFO";

    private static final String MINERS = "lotus.miners";
    private static final int MAX_TOKEN_FILE_BYTES = 4096;

    private LotusOptions() {}

    /** Empty unless {@code lotus.listen} is set. A shell that has the variable for Lotus's own commands changes nothing. */
    public static Optional<LotusSettings> read(Settings settings) {
        return read(settings, System.getenv());
    }

    static Optional<LotusSettings> read(Settings settings, Map<String, String> environment) {
        var values = new Values(settings.config());
        Set<LotusTask> tasks = Set.copyOf(values.list("lotus.tasks", LotusTask::parse));
        List<Values> entries = values.objects(MINERS, "api = \"\", token-file = \"\", tasks = []");
        Optional<HostAndPort> listen =
                values.unless("off", "lotus.listen", key -> values.parsed(key, LotusOptions::address));
        if (listen.isEmpty()) {
            if (!entries.isEmpty()) {
                throw values.invalid("lotus.listen", "lotus.miners needs a HOST:PORT here, at which the miners call");
            }
            return Optional.empty();
        } else if (listen.get().getPortOrDefault(0) == 0) {
            throw values.invalid("lotus.listen", "it needs a fixed port, such as 3456");
        } else if (tasks.isEmpty()) {
            throw values.invalid("lotus.tasks", "it must name a task");
        }
        List<LotusSettings.Miner> miners = entries.isEmpty()
                ? List.of(new LotusSettings.Miner(fromVariable(environment.getOrDefault(VARIABLE, "")), tasks))
                : entries.stream().map(entry -> miner(entry, tasks)).toList();
        if (miners.stream().map(miner -> miner.api().toString()).distinct().count() < miners.size()) {
            throw values.invalid(MINERS, "two entries have the same address");
        }
        return Optional.of(new LotusSettings(
                listen.get(),
                values.unless("auto", "lotus.advertise", key -> values.parsed(key, LotusOptions::address)),
                miners,
                values.count("lotus.sealing-at-once"),
                values.count("lotus.parallel-reads"),
                values.duration("lotus.read-timeout")));
    }

    private static HostAndPort address(String text) {
        try {
            HostAndPort address = HostAndPort.fromString(text.strip());
            if (address.getHost().matches("[a-zA-Z0-9.:-]+")) {
                return address;
            }
        } catch (IllegalArgumentException _) {
            // It is refused below.
        }
        throw new SluiceException("'" + text + "' is not an address: write HOST:PORT");
    }

    private static ApiInfo fromVariable(String text) {
        try {
            if (text.isBlank()) {
                throw new SluiceException("it is not set, and lotus.miners is empty");
            }
            return withToken(ApiInfo.parse(text));
        } catch (SluiceException e) {
            throw new SluiceException(
                    "bad " + VARIABLE + ": " + e.getMessage() + ". 'lotus-miner auth api-info --perm admin' prints it",
                    e);
        }
    }

    private static LotusSettings.Miner miner(Values entry, Set<LotusTask> usual) {
        Optional<ApiInfo> address = apiAddress(entry, MINERS + ".api");
        List<LotusTask> tasks = entry.list(MINERS + ".tasks", LotusTask::parse);
        return new LotusSettings.Miner(
                fromTokenFile(entry, MINERS + ".token-file", address), tasks.isEmpty() ? usual : Set.copyOf(tasks));
    }

    static Optional<ApiInfo> apiAddress(Values values, String key) {
        Optional<ApiInfo> address =
                values.parsed(key, text -> text.isBlank() ? Optional.empty() : Optional.of(ApiInfo.parse(text)));
        if (address.filter(ApiInfo::hasToken).isPresent()) {
            throw values.invalid(key, "it must not have the token in it: put that in token-file");
        }
        return address;
    }

    /** @param address takes the place of any that the file has */
    static ApiInfo fromTokenFile(Values values, String key, Optional<ApiInfo> address) {
        Path file = values.path(key);
        try (InputStream in = Files.newInputStream(file)) {
            String text = new String(in.readNBytes(MAX_TOKEN_FILE_BYTES), UTF_8);
            return address.map(known -> known.withTokenOf(text)).orElseGet(() -> withToken(ApiInfo.parse(text)));
        } catch (IOException _) {
            // Not its name, which may be the token itself, pasted in the wrong place.
            throw values.invalid(key, "there is no such file that this user can read");
        } catch (SluiceException e) {
            throw values.invalid(key, file + ": " + e.getMessage());
        }
    }

    private static ApiInfo withToken(ApiInfo api) {
        if (!api.hasToken()) {
            throw new SluiceException("it has no token before the address");
        }
        return api;
    }
}
