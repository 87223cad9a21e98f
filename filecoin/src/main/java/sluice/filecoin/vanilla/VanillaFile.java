package sluice.filecoin.vanilla;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import sluice.groth16.SluiceException;

/** The file behind cuzk-bench's {@code --vanilla}: a JSON list of base64 entries, or else one raw entry. */
public final class VanillaFile {
    private VanillaFile() {}

    public static List<byte[]> read(Path file) {
        String subject = "the vanilla file " + file;
        try (InputStream in = Files.newInputStream(file)) {
            if (Files.size(file) > Json.LARGEST_DOCUMENT) {
                throw new SluiceException(subject + " is larger than " + (Json.LARGEST_DOCUMENT >> 20) + " MiB");
            }
            byte[] content = in.readNBytes((int) Json.LARGEST_DOCUMENT);
            return Bincode.hasEntryLength(content) && !isList(content) ? List.of(content) : list(content, subject);
        } catch (IOException | IllegalArgumentException e) {
            throw Json.failure(subject, e);
        }
    }

    /** Writes the JSON form, and closes the stream. */
    public static void write(List<byte[]> entries, OutputStream out) throws IOException {
        try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
            json.writeStartArray();
            for (byte[] entry : entries) {
                json.writeBinary(entry);
            }
            json.writeEndArray();
        }
    }

    /** A raw entry can start like JSON (sector 91 begins with a bracket), so only a whole list counts as one. */
    private static boolean isList(byte[] content) {
        try {
            return !list(content, "").isEmpty();
        } catch (SluiceException e) {
            return false;
        }
    }

    private static List<byte[]> list(byte[] content, String subject) {
        try (JsonParser parser = Json.FACTORY.createParser(content)) {
            JsonReader in = open(parser, subject, content.length);
            List<byte[]> entries = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                in.expect(JsonToken.VALUE_STRING, "a base64 string");
                if (entries.size() == Bincode.MOST_ENTRIES) {
                    throw in.error("more than " + Bincode.MOST_ENTRIES + " entries");
                }
                ByteArrayOutputStream entry = new ByteArrayOutputStream();
                parser.readBinaryValue(Json.BASE64, entry);
                entries.add(entry.toByteArray());
            }
            in.end();
            return entries;
        } catch (IOException | IllegalArgumentException e) {
            throw Json.failure(subject, e);
        }
    }

    private static JsonReader open(JsonParser parser, String subject, int length) {
        String problem = "%s is neither a JSON list of base64 strings nor one whole vanilla proof (it has %d bytes)"
                .formatted(subject, length);
        try {
            JsonReader in = new JsonReader(parser, subject);
            if (!parser.isExpectedStartArrayToken()) {
                throw new SluiceException(problem);
            }
            return in;
        } catch (IOException e) {
            throw new SluiceException(problem, e);
        }
    }
}
