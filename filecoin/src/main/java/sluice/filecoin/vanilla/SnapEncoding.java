package sluice.filecoin.vanilla;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import sluice.filecoin.CircuitId;
import sluice.filecoin.hash.Poseidon;
import sluice.groth16.field.Fr;

/** How SnapDeals adds data to a replica: new = old + data · rho, with one rho for each region of the sector. */
public final class SnapEncoding {
    private final int regionBits;
    private final Fr phi;
    private final Map<Long, Fr> rhos = new ConcurrentHashMap<>();

    public SnapEncoding(CircuitId circuit, Fr commROld, Fr commDNew) {
        regionBits = circuit.size().nodeBits() - circuit.highBits();
        phi = Poseidon.snapHash(commDNew, commROld);
    }

    public long region(long node) {
        return node >>> regionBits;
    }

    public Fr encode(long node, Fr oldLeaf, Fr data) {
        Fr rho = rhos.computeIfAbsent(region(node), region -> Poseidon.snapHash(phi, Fr.of(region)));
        return oldLeaf.add(data.multiply(rho));
    }
}
