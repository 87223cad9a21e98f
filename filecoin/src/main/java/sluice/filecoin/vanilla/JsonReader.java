package sluice.filecoin.vanilla;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;
import sluice.groth16.field.Fr;

/**
 * Reads JSON of a known form straight off a stream. Each method starts on its value's first token and ends on its last.
 * Every list has a known length, so no input can make it hold more than a good one does.
 */
final class JsonReader {
    private static final int LONGEST_LOCATION = 200;

    @FunctionalInterface
    interface Value<T> {
        T read() throws IOException;
    }

    @FunctionalInterface
    interface Item<T> {
        T read(int index) throws IOException;
    }

    /** A key that an object must have, and after {@link #object} its value. */
    static final class Field<T> {
        private final String key;
        private final Value<T> reader;
        private @Nullable T value;

        private Field(String key, Value<T> reader) {
            this.key = key;
            this.reader = reader;
        }

        T get() {
            return Objects.requireNonNull(value);
        }

        private void read() throws IOException {
            value = reader.read();
        }
    }

    private final JsonParser parser;
    private final String subject;

    /** Moves to the first token. Messages call the document by the subject. */
    JsonReader(JsonParser parser, String subject) throws IOException {
        this.parser = parser;
        this.subject = subject;
        if (parser.nextToken() == null) {
            throw new SluiceException(subject + " is empty");
        }
    }

    static <T> Field<T> field(String key, Value<T> reader) {
        return new Field<>(key, reader);
    }

    /** Reads an object's fields in whatever order they come. As in the official parser, other keys are passed over. */
    void object(Field<?>... fields) throws IOException {
        expect(JsonToken.START_OBJECT, "an object");
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            Field<?> field = find(fields, key);
            if (field == null) {
                parser.skipChildren();
            } else if (field.value != null) {
                throw error("the key comes twice");
            } else {
                field.read();
            }
        }
        for (Field<?> field : fields) {
            if (field.value == null) {
                throw error("the key " + field.key + " is missing");
            }
        }
    }

    /** The value of the only key that matters in an object. */
    <T> T member(String key, Value<T> reader) throws IOException {
        Field<T> field = field(key, reader);
        object(field);
        return field.get();
    }

    /** As {@link #member}, but stops at the value and leaves the rest of the document unread. */
    <T> T peek(String key, Value<T> reader) throws IOException {
        expect(JsonToken.START_OBJECT, "an object");
        for (String next = parser.nextFieldName(); next != null; next = parser.nextFieldName()) {
            parser.nextToken();
            if (next.equals(key)) {
                return reader.read();
            }
            parser.skipChildren();
        }
        throw error("the key " + key + " is missing");
    }

    /** Enters a Rust enum, which is an object of one key, and returns that key. */
    String beginVariant() throws IOException {
        expect(JsonToken.START_OBJECT, "an object");
        String name = parser.nextFieldName();
        if (name == null) {
            throw error("expected one key, found none");
        }
        parser.nextToken();
        return name;
    }

    void endVariant() throws IOException {
        parser.nextToken();
        expect(JsonToken.END_OBJECT, "only one key");
    }

    <T> List<T> list(int length, Item<T> reader) throws IOException {
        expect(JsonToken.START_ARRAY, "a list");
        List<T> items = new ArrayList<>(length);
        for (int i = 0; i < length; i++) {
            nextItem(i, length);
            items.add(reader.read(i));
        }
        endList(length);
        return items;
    }

    /** A list of 32 numbers. Nearly all of a commit-phase-1 output passes through here. */
    byte[] bytes32() throws IOException {
        expect(JsonToken.START_ARRAY, "a list of 32 bytes");
        byte[] bytes = new byte[Fr.BYTES];
        if (!(parser instanceof BulkParser bulk && bulk.readBytes(bytes))) {
            for (int i = 0; i < Fr.BYTES; i++) {
                nextItem(i, Fr.BYTES);
                bytes[i] = (byte) below(256);
            }
        }
        endList(Fr.BYTES);
        return bytes;
    }

    byte[] elementBytes() throws IOException {
        byte[] bytes = bytes32();
        if (!Fr.isCanonical(MemorySegment.ofArray(bytes), 0)) {
            throw error("not a canonical field element");
        }
        return bytes;
    }

    Fr element() throws IOException {
        return Fr.fromBytes(elementBytes());
    }

    /** A whole number from 0 up to but not including the limit. */
    long below(long limit) throws IOException {
        expect(JsonToken.VALUE_NUMBER_INT, "a whole number");
        long value = parser.getLongValue();
        if (value < 0 || value >= limit) {
            throw error("expected a number from 0 to " + (limit - 1) + ", found " + value);
        }
        return value;
    }

    String text() throws IOException {
        expect(JsonToken.VALUE_STRING, "a string");
        return parser.getText();
    }

    void expect(JsonToken token, String wanted) {
        if (parser.currentToken() != token) {
            throw error("expected " + wanted);
        }
    }

    /** Refuses anything after the document. */
    void end() throws IOException {
        if (parser.nextToken() != null) {
            throw new SluiceException(subject + " goes on after its end");
        }
    }

    /** A failure at the current place, which it names by a JSON pointer. */
    SluiceException error(String what) {
        String pointer = parser.getParsingContext().pathAsPointer().toString().replaceAll("\\P{Print}", "?");
        String place =
                pointer.isEmpty() ? "" : ", at " + pointer.substring(0, Math.min(pointer.length(), LONGEST_LOCATION));
        return new SluiceException(subject + place + ": " + what);
    }

    private void nextItem(int index, int length) throws IOException {
        if (parser.nextToken() == JsonToken.END_ARRAY) {
            throw error("expected " + length + " items, found " + index);
        }
    }

    private void endList(int length) throws IOException {
        if (parser.nextToken() != JsonToken.END_ARRAY) {
            throw error("expected " + length + " items, found more");
        }
    }

    private static @Nullable Field<?> find(Field<?>[] fields, String key) {
        for (Field<?> field : fields) {
            if (field.key.equals(key)) {
                return field;
            }
        }
        return null;
    }
}
