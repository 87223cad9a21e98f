package sluice.gateway.cuzk;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import cuzk.v1.ProofKind;
import cuzk.v1.ProveRequest;
import cuzk.v1.SubmitProofRequest;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * What the first bytes of a call say about its request, before the rest has been received.
 *
 * @param bytes the most that the request can take in memory
 * @param widenWindow lets the rest of it come in larger strides, once there is room for all of it
 */
record Preview(long bytes, ByteBuffer head, Runnable widenWindow) {
    /** gRPC's frame header: a compression flag and a 32-bit length. */
    static final int FRAME_HEADER = 5;

    /** Enough to hold any request id that is accepted, and the proof kind after it. */
    static final int HEAD_BYTES = 1024;

    /** Reads the start of a gRPC frame. A compressed request says nothing, and counts as the largest allowed. */
    static Preview of(ByteBuffer frame, Runnable widenWindow) {
        boolean compressed = frame.get() != 0;
        long length = Integer.toUnsignedLong(frame.getInt());
        return compressed
                ? new Preview(GrpcServer.MAX_MESSAGE_BYTES, ByteBuffer.allocate(0), widenWindow)
                : new Preview(length, frame.slice(), widenWindow);
    }

    /**
     * Whether the request announces itself as a PoSt. Protobuf libraries write fields in the order of their numbers, so
     * the kind comes before the payload; a request written otherwise only loses its place in the queue.
     *
     * @param wrapped true for a {@link ProveRequest}, which holds the submission as its only field
     */
    boolean isPost(boolean wrapped) {
        var in = CodedInputStream.newInstance(head.duplicate());
        try {
            if (wrapped) {
                in.readTag();
                in.readRawVarint32();
            }
            for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
                if (WireFormat.getTagFieldNumber(tag) == SubmitProofRequest.PROOF_KIND_FIELD_NUMBER) {
                    int kind = in.readEnum();
                    return kind == ProofKind.WINDOW_POST_PARTITION_VALUE || kind == ProofKind.WINNING_POST_VALUE;
                }
                in.skipField(tag);
            }
            return false;
        } catch (IOException headEndsFirst) {
            return false;
        }
    }
}
