package sluice.actors.model;

import java.util.function.ToIntFunction;

/** A number of credits for each class of work. */
public record Credits(int winning, int window, int sealing) {
    public static final Credits NONE = new Credits(0, 0, 0);

    public static Credits from(ToIntFunction<WorkClass> count) {
        return new Credits(
                count.applyAsInt(WorkClass.WINNING),
                count.applyAsInt(WorkClass.WINDOW),
                count.applyAsInt(WorkClass.SEALING));
    }

    public int of(WorkClass work) {
        return switch (work) {
            case WINNING -> winning;
            case WINDOW -> window;
            case SEALING -> sealing;
        };
    }

    public int total() {
        return winning + window + sealing;
    }
}
