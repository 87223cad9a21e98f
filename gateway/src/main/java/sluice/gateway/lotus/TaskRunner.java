package sluice.gateway.lotus;

import java.util.Optional;
import sluice.gateway.lotus.port.RpcCall;

/** Turns one miner's calls of one scheduler into jobs. */
interface TaskRunner {
    /** The call's result. It blocks. */
    Object run(LotusTask task, RpcCall call) throws InterruptedException;

    /** Why the miner should send none of these calls now, whatever the provers could do. */
    Optional<String> obstacle();
}
