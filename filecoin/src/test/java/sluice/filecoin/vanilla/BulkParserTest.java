package sluice.filecoin.vanilla;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static sluice.filecoin.vanilla.BulkParser.CHUNK;

import com.fasterxml.jackson.core.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import sluice.groth16.SluiceException;

/** The shortcuts must be invisible: whatever the text, the value or the error is that of Jackson's own parser. */
class BulkParserTest {
    private static final String[] DAMAGE = {
        "", "0", "00", "7", "256", "-", ".", "e", ",", ",,", "]", "[", " ", "\n", "\\n", "\\/", "\"", "=", "==", "*",
        "/**/"
    };

    @FunctionalInterface
    private interface Reader {
        byte[] read(JsonParser parser, JsonReader in) throws IOException;
    }

    private final Random random = new Random(1);

    @Test
    void takesTheCompactListAndNoOther() throws IOException {
        byte[] bytes = new byte[4];
        assertThat(atList("[0,9,10,255]").readBytes(bytes)).isTrue();
        assertThat(bytes).containsExactly(0, 9, 10, -1);
        for (String list : new String[] {"[0,9,10, 255]", "[0,09,10,255]", "[0,9,10,256]", "[0,9,10]", "[0,9,1,2,3]"}) {
            assertThat(atList(list).readBytes(bytes)).as(list).isFalse();
        }
    }

    @Test
    void readsListsAsJacksonDoes() throws IOException {
        for (int trial = 0; trial < 3000; trial++) {
            String list =
                    random.ints(32, 0, 256).mapToObj(Integer::toString).collect(Collectors.joining(",", "[", "]"));
            String margin = " ".repeat(trial % 10 == 0 ? CHUNK - random.nextInt(150) : 0);
            String value = margin + damaged(list, random.nextInt(list.length())) + " ".repeat(40);
            assertSame("{\"key\":" + value + "}", (_, in) -> in.bytes32());
        }
    }

    @Test
    void readsBase64AsJacksonDoes() throws IOException {
        for (int trial = 0; trial < 150; trial++) {
            byte[] bytes = new byte[2 * CHUNK / 4 * 3 + random.nextInt(-3, 4)];
            random.nextBytes(bytes);
            String text = Base64.getEncoder().encodeToString(bytes);
            int place = random.nextBoolean() ? random.nextInt(text.length()) : CHUNK + random.nextInt(-4, 4);
            String value = trial % 3 == 0 ? text : damaged(text, place);
            assertSame("{\"key\":\"" + value + (trial % 2 == 0 ? "\"}" : "\" ?"), (parser, _) -> {
                var out = new ByteArrayOutputStream();
                int count = parser.readBinaryValue(Json.BASE64, out);
                assertThat(count).isEqualTo(out.size());
                return out.toByteArray();
            });
        }
    }

    private String damaged(String text, int place) {
        return text.substring(0, place)
                + DAMAGE[random.nextInt(DAMAGE.length)]
                + text.substring(place + random.nextInt(2));
    }

    private static BulkParser atList(String list) throws IOException {
        BulkParser parser = streamed(("{\"key\":" + list + " ".repeat(16)).getBytes(ISO_8859_1));
        parser.nextToken();
        parser.nextValue();
        return parser;
    }

    private static BulkParser streamed(byte[] document) throws IOException {
        return (BulkParser) Json.FACTORY.createParser(new ByteArrayInputStream(document));
    }

    private static void assertSame(String document, Reader reader) throws IOException {
        byte[] bytes = document.getBytes(ISO_8859_1);
        assertThat(outcome(streamed(bytes), reader)).isEqualTo(outcome(Json.FACTORY.createParser(bytes), reader));
    }

    private static String outcome(JsonParser parser, Reader reader) {
        try (parser) {
            var in = new JsonReader(parser, "it");
            byte[] value = in.member("key", () -> reader.read(parser, in));
            return value.length + " bytes, " + HexFormat.of().toHexDigits(Arrays.hashCode(value));
        } catch (IOException | IllegalArgumentException e) {
            return Json.failure("it", e).getMessage();
        } catch (SluiceException e) {
            return e.getMessage();
        }
    }
}
