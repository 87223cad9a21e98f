package sluice.filecoin.vanilla;

import com.fasterxml.jackson.core.Base64Variant;
import com.fasterxml.jackson.core.Base64Variants;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import sluice.groth16.SluiceException;

/** The settings and the failure messages that the JSON formats share. */
final class Json {
    /** The largest message that Curio's client sends. */
    static final long LARGEST_DOCUMENT = 256L << 20;

    static final Base64Variant BASE64 = Base64Variants.MIME_NO_LINEFEEDS.withPaddingAllowed();

    static final JsonFactory FACTORY = new BulkParser.Factory(new JsonFactoryBuilder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxDocumentLength(LARGEST_DOCUMENT)
                    .maxStringLength(1 << 20)
                    .build()));

    private Json() {}

    /** One line for a failure to read or parse the subject. Jackson reports bad base64 as an illegal argument. */
    static SluiceException failure(String subject, Exception cause) {
        String message = firstLine(cause);
        String what = switch (cause) {
            case NoSuchFileException _ -> "cannot be read: no such file: " + message;
            case AccessDeniedException _ -> "cannot be read: permission denied: " + message;
            case StreamConstraintsException _ -> "is too large: " + message;
            case JsonProcessingException _ when message.contains("end-of-input") -> "is truncated";
            case JsonProcessingException _ when message.contains("base64") -> "holds bad base64: " + message;
            case JsonProcessingException json -> "is not valid JSON" + place(json.getLocation()) + ": " + message;
            case CharConversionException _ -> "is not text: " + message;
            case IOException _ -> "cannot be read: " + message;
            default -> "holds bad base64: " + message;
        };
        return new SluiceException(subject + " " + what, cause);
    }

    private static String place(@Nullable JsonLocation location) {
        return location == null ? "" : " at line " + location.getLineNr() + ", column " + location.getColumnNr();
    }

    /** Without Jackson's advice to programmers, which names its settings. */
    private static String firstLine(Exception cause) {
        String message = cause instanceof JsonProcessingException json ? json.getOriginalMessage() : cause.getMessage();
        String line =
                message == null ? cause.toString() : message.lines().findFirst().orElse("");
        return line.replaceAll(": enable `.*|, from `.*`", "").replaceAll("\\p{Cc}", "?");
    }
}
