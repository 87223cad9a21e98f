package sluice.app.cli;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Failures in words for a person. */
public final class Failures {
    private Failures() {}

    /** The JDK's message for a file that is missing or forbidden is only its name. */
    public static String describe(Exception failure) {
        return switch (failure) {
            case NoSuchFileException e -> e.getFile() + " does not exist";
            case AccessDeniedException e -> "no permission for " + e.getFile();
            default -> Objects.toString(failure.getMessage(), failure.toString());
        };
    }
}
