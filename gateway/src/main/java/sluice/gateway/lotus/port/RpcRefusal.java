package sluice.gateway.lotus.port;

import java.net.HttpURLConnection;
import sluice.groth16.SluiceException;

/** A call that is turned away for its form or its sender, before any work is done. */
public final class RpcRefusal extends SluiceException {
    private static final long serialVersionUID = 1L;

    /** JSON-RPC's own codes. Lotus reads those from 2 up as its own types of error. */
    static final int NOT_JSON = -32700;

    static final int INVALID_REQUEST = -32600;
    static final int NO_SUCH_METHOD = -32601;
    static final int INVALID_PARAMS = -32602;
    static final int FAILED = 1;

    final int status;
    final int code;

    RpcRefusal(int status, int code, String message) {
        super(message);
        this.status = status;
        this.code = code;
    }

    static RpcRefusal withStatus(int status, String message) {
        return new RpcRefusal(status, INVALID_REQUEST, message);
    }

    /** Lotus's client shows the message of no higher status but 500. */
    static RpcRefusal badRequest(int code, String message) {
        return new RpcRefusal(HttpURLConnection.HTTP_BAD_REQUEST, code, message);
    }

    public static RpcRefusal noSuchMethod(String method) {
        return badRequest(NO_SUCH_METHOD, "this worker has no method '%.80s'".formatted(method));
    }

    public static RpcRefusal invalidParams(String message) {
        return badRequest(INVALID_PARAMS, message);
    }
}
