package sluice.gpu.cuda.memory;

import java.util.ArrayList;
import java.util.List;

/**
 * Which chunks of bases stay on the card, and which are kept on the host and streamed through two staging buffers.
 *
 * @param stagingBytes the size of each staging buffer; 0 if nothing is streamed
 */
public record Residency(List<Home> homes, long residentBytes, long streamedBytes, long stagingBytes) {
    /** A resident chunk has an offset among the resident bytes. */
    record Home(BaseSet set, Subset.Chunk chunk, boolean resident, long offset) {
        long bytes() {
            return set.bytes(chunk.bases());
        }
    }

    /** Keeps as much as fits the room, in the order given. With too little even for staging, it keeps nothing. */
    public static Residency within(List<BaseSet> sets, long room) {
        long all =
                sets.stream().mapToLong(s -> s.bytes(s.variables().members())).sum();
        long staging = all <= room
                ? 0
                : sets.stream().mapToLong(s -> s.bytes(s.largestChunk())).max().orElse(0);
        List<Home> homes = new ArrayList<>();
        long resident = 0;
        long streamed = 0;
        for (BaseSet set : sets) {
            for (Subset.Chunk chunk : set.chunks()) {
                long bytes = set.bytes(chunk.bases());
                if (resident + bytes + 2 * staging <= room) {
                    homes.add(new Home(set, chunk, true, resident));
                    resident += bytes;
                } else {
                    homes.add(new Home(set, chunk, false, 0));
                    streamed += bytes;
                }
            }
        }
        return new Residency(List.copyOf(homes), resident, streamed, staging);
    }

    public long deviceBytes() {
        return DeviceHeap.wholePages(residentBytes + 2 * stagingBytes);
    }

    List<Home> homesOf(BaseSet set) {
        return homes.stream().filter(home -> home.set().equals(set)).toList();
    }
}
