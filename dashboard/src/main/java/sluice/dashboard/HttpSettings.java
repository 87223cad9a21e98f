package sluice.dashboard;

import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;

/**
 * Where a dashboard listens, and whom it trusts.
 *
 * @param readToken one that reads and gives no orders
 * @param hosts names by which it is reached, besides {@code localhost} and its own; in lower case
 */
public record HttpSettings(InetSocketAddress address, String token, Optional<String> readToken, Set<String> hosts) {
    @Override
    public String toString() {
        return address.toString();
    }
}
