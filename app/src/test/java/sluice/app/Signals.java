package sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

/** The signals that Java cannot send. */
public final class Signals {
    private Signals() {}

    /** @param name such as STOP or CONT */
    public static void send(String name, long pid) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid)
                        .start()
                        .waitFor())
                .isZero();
    }
}
