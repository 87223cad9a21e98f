package sluice.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.RegisterExtension;
import sluice.simulator.world.Rehearsal;

/** Gives each test a simulated cluster of five nodes that is 20 s into 45 PoRep jobs. All share one browser. */
@Timeout(600)
abstract class PageFixture {
    static Browser browser;

    @RegisterExtension
    static final BeforeAllCallback SHARING = context -> browser = context.getRoot()
            .getStore(Namespace.GLOBAL)
            .getOrComputeIfAbsent(Browser.class, _ -> new Browser().hurried(), Browser.class);

    SimulatedCluster cluster;

    @BeforeEach
    void start() throws IOException {
        cluster = new SimulatedCluster(shape(1));
        cluster.world.submit(45);
        cluster.run(20);
        browser.resize(1366, 700);
    }

    @AfterEach
    void stop() {
        cluster.close();
        assertThat(browser.errors()).isEmpty();
    }

    static Rehearsal.Shape shape(int gateways) {
        return new Rehearsal.Shape(gateways, 2, 1, 1_000, 100, 700, 10);
    }

    void open(String view) {
        browser.open(cluster.address(), view);
    }

    /** From now on the page gets no answer on this path. */
    static void cut(String path) {
        browser.run("""
                const usual = fetch;
                window.fetch = (url, options) =>
                  url.startsWith(arguments[0]) ? Promise.reject(new TypeError()) : usual(url, options);
                """, path);
    }
}
