package sluice.gateway.upstream;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a rig that it has yet to start. */
@Timeout(120)
abstract class WithRouter {
    @TempDir
    Path folder;

    RouterRig rig;

    @BeforeEach
    void prepare() throws IOException {
        rig = new RouterRig(folder);
    }

    @AfterEach
    void stop() {
        rig.close();
    }
}
