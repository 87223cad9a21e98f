package sluice.gateway.cuzk;

import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_START_GROUP;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static sluice.gateway.cuzk.CuzkMessages.invalid;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import cuzk.v1.ProveRequest;
import cuzk.v1.SubmitProofRequest;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import sluice.filecoin.ProofKind;
import sluice.filecoin.vanilla.Bincode;
import sluice.gateway.intake.Intake;

/**
 * Parses the two messages that carry a proof request. Protobuf's own parser would copy the payload, and would make an
 * object of each of 40 million three-byte fields. This one counts first, and its vanilla proofs are views of the message.
 */
final class SubmitParser {
    private static final int SUBMIT = tag(ProveRequest.SUBMIT_FIELD_NUMBER, WIRETYPE_LENGTH_DELIMITED);
    private static final int KIND = tag(SubmitProofRequest.PROOF_KIND_FIELD_NUMBER, WIRETYPE_VARINT);
    private static final int DOCUMENT = tag(SubmitProofRequest.VANILLA_PROOF_FIELD_NUMBER, WIRETYPE_LENGTH_DELIMITED);
    private static final int ENTRY = tag(SubmitProofRequest.VANILLA_PROOFS_FIELD_NUMBER, WIRETYPE_LENGTH_DELIMITED);

    /** @param whole with its tag and length */
    private record Field(int tag, ByteString whole, ByteString value) {}

    private interface FieldReader {
        void read(Field field) throws IOException;
    }

    private final SubmitProofRequest.Builder submit = SubmitProofRequest.newBuilder();
    private boolean hasSubmit;
    private long otherBytes;

    private SubmitParser() {}

    static SubmitProofRequest submit(ByteString message) throws IOException {
        var parser = new SubmitParser();
        forEachField(message, parser::readSubmitField);
        return parser.finish(message);
    }

    static ProveRequest prove(ByteString message) throws IOException {
        var parser = new SubmitParser();
        forEachField(message, parser::readProveField);
        if (!parser.hasSubmit) {
            throw invalid("submit is missing");
        }
        return ProveRequest.newBuilder().setSubmit(parser.finish(message)).build();
    }

    /**
     * The kind that a message's first bytes announce. Protobuf libraries write fields in the order of their numbers, so
     * the kind comes before the payload.
     *
     * @param wrapped true for a {@link ProveRequest}, which holds the submission as its only field
     */
    static Optional<ProofKind> announcedKind(InputStream head, boolean wrapped) {
        var in = CodedInputStream.newInstance(head);
        in.setSizeLimit(Intake.MAX_SMALL_BYTES);
        try {
            if (wrapped) {
                in.readTag();
                in.readRawVarint32();
            }
            for (int tag = in.readTag(); tag != 0 && !opensGroup(tag); tag = in.readTag()) {
                if (tag == KIND) {
                    return CuzkMessages.kind(in.readEnum());
                }
                in.skipField(tag);
            }
            return Optional.empty();
        } catch (IOException headEndsFirst) {
            return Optional.empty();
        }
    }

    static void requireAtMost(long limit, long bytes, String what) {
        if (bytes > limit) {
            throw Status.RESOURCE_EXHAUSTED
                    .withDescription(what + " exceeds maximum size: it can have " + limit + " bytes")
                    .asRuntimeException();
        }
    }

    static void requireSizeOf(ProofKind kind, long bytes) {
        requireAtMost(Intake.maxBytes(kind), bytes, "a " + kind.title() + " request");
    }

    /** A field that is given twice is merged, as protobuf does it. */
    private void readProveField(Field field) throws IOException {
        if (field.tag() == SUBMIT) {
            hasSubmit = true;
            countOther(field.whole().size() - field.value().size());
            forEachField(field.value(), this::readSubmitField);
        } else {
            countOther(field.whole().size());
        }
    }

    private void readSubmitField(Field field) throws IOException {
        if (field.tag() == ENTRY) {
            if (submit.getVanillaProofsCount() == Bincode.MOST_ENTRIES) {
                throw Status.RESOURCE_EXHAUSTED
                        .withDescription("a request can have at most " + Bincode.MOST_ENTRIES + " vanilla_proofs")
                        .asRuntimeException();
            }
            requireAtMost(Intake.MAX_ENTRY_BYTES, field.value().size(), "one of vanilla_proofs");
            submit.addVanillaProofs(field.value());
        } else if (field.tag() == DOCUMENT) {
            countOther(field.whole().size() - field.value().size());
            submit.setVanillaProof(field.value());
        } else {
            countOther(field.whole().size());
            submit.mergeFrom(field.whole().toByteArray());
        }
    }

    private void countOther(int bytes) {
        otherBytes += bytes;
        requireAtMost(Intake.MAX_SMALL_BYTES, otherBytes, "what the request holds besides vanilla proofs");
    }

    /** The kind that counts is the last one given, which need not be the one that was announced. */
    private SubmitProofRequest finish(ByteString message) {
        CuzkMessages.kind(submit.getProofKindValue()).ifPresent(kind -> requireSizeOf(kind, message.size()));
        return submit.build();
    }

    private static void forEachField(ByteString message, FieldReader reader) throws IOException {
        var in = CodedInputStream.newInstance(message.newInput());
        for (int start = 0; !in.isAtEnd(); start = in.getTotalBytesRead()) {
            int tag = in.readTag();
            int length = 0;
            if (WireFormat.getTagWireType(tag) == WIRETYPE_LENGTH_DELIMITED) {
                length = in.readRawVarint32();
                in.skipRawBytes(length);
            } else if (opensGroup(tag) || !in.skipField(tag)) {
                throw new IOException("it has a group, and proto3 has none");
            }
            int end = in.getTotalBytesRead();
            reader.read(new Field(tag, message.substring(start, end), message.substring(end - length, end)));
        }
    }

    private static boolean opensGroup(int tag) {
        return WireFormat.getTagWireType(tag) == WIRETYPE_START_GROUP;
    }

    private static int tag(int field, int wireType) {
        return field << 3 | wireType;
    }
}
