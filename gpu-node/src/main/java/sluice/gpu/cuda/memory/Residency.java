package sluice.gpu.cuda.memory;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Which chunks of bases stay on the card, and which are kept on the host and streamed through two staging buffers.
 *
 * @param stagingBytes the size of each staging buffer; 0 if nothing is streamed
 */
public record Residency(List<Home> homes, long residentBytes, long streamedBytes, long stagingBytes) {
    /** A resident chunk has an offset among the resident bytes. */
    public record Home(BaseSet set, Subset.Chunk chunk, boolean resident, long offset) {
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

    /** The resident chunks are spread evenly among the others, so that the bus works while they are added. */
    List<Home> homesOf(BaseSet set) {
        Map<Boolean, List<Home>> kinds = homes.stream()
                .filter(home -> home.set().equals(set))
                .collect(Collectors.partitioningBy(Home::resident));
        Map<Home, Double> turns = new LinkedHashMap<>();
        kinds.forEach((resident, kind) -> {
            for (int i = 0; i < kind.size(); i++) {
                turns.put(kind.get(i), (i + (resident ? 0 : 0.5)) / kind.size());
            }
        });
        return turns.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }
}
