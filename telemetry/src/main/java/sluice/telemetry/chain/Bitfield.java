package sluice.telemetry.chain;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import sluice.groth16.SluiceException;

/** A set of numbers in go-bitfield's JSON: the lengths of its runs, of zeros first. So {@code [5, 1]} is 5 alone. */
final class Bitfield {
    private Bitfield() {}

    static RangeSet<Long> read(JsonNode runs) {
        if (!runs.isArray()) {
            throw malformed();
        }
        RangeSet<Long> set = TreeRangeSet.create();
        long start = 0;
        for (int i = 0; i < runs.size(); i++) {
            long end = start + runs.get(i).asLong(-1);
            if (end < start) {
                throw malformed();
            } else if (i % 2 == 1) {
                set.add(Range.closedOpen(start, end));
            }
            start = end;
        }
        return set;
    }

    /** Leaves out what cannot be a sector's number, since those end below 2^63. */
    static RangeSet<Long> of(LongStream numbers) {
        RangeSet<Long> set = TreeRangeSet.create();
        numbers.filter(number -> number >= 0 && number < Long.MAX_VALUE)
                .forEach(number -> set.add(Range.closedOpen(number, number + 1)));
        return set;
    }

    static List<Long> write(RangeSet<Long> set) {
        List<Long> runs = new ArrayList<>();
        long end = 0;
        for (Range<Long> run : set.asRanges()) {
            runs.add(run.lowerEndpoint() - end);
            end = run.upperEndpoint();
            runs.add(end - run.lowerEndpoint());
        }
        return runs;
    }

    private static SluiceException malformed() {
        return new SluiceException("the node sent a set of numbers that is not a bitfield");
    }
}
