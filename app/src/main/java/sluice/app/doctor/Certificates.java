package sluice.app.doctor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import sluice.gateway.cuzk.ListenerSettings;

/** Checks of how long certificates will last. */
final class Certificates {
    private static final Duration NOTICE = Duration.ofDays(30);

    private Certificates() {}

    static Finding ofListener(ListenerSettings.Tls tls) {
        String subject = "gRPC certificate";
        String fix = "renew it, or correct grpc.tls";
        if (!Files.isReadable(tls.key())) {
            return Finding.fail(subject, "cannot read the key " + tls.key(), fix);
        }
        try (InputStream in = Files.newInputStream(tls.certificate())) {
            var certificate =
                    (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
            certificate.checkValidity();
            return expiry(
                    subject,
                    tls.certificate().toString(),
                    certificate.getNotAfter().toInstant(),
                    fix);
        } catch (CertificateException | IOException e) {
            return Finding.fail(subject, tls.certificate() + " cannot be used: " + e, fix);
        }
    }

    static Finding expiry(String subject, String name, Instant end, String fix) {
        return end.isAfter(Instant.now().plus(NOTICE))
                ? Finding.ok(subject, name + " is valid until " + end)
                : Finding.warn(subject, name + " expires soon, at " + end, fix);
    }
}
