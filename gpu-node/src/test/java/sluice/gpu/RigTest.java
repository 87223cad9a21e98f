package sluice.gpu;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh rig on the same sample circuits. */
@Timeout(120)
abstract class RigTest {
    private static ToyCircuits samples;

    Rig rig;

    @BeforeAll
    static void makeParameters(@TempDir Path folder) {
        samples = new ToyCircuits(folder);
    }

    @BeforeEach
    void makeRig() {
        samples.behave();
        rig = new Rig(samples);
    }

    @AfterEach
    void closeRig() {
        rig.close();
    }
}
