package sluice.cluster;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.DERBitString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.ExtensionsGenerator;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.asn1.x509.TBSCertificate;
import org.bouncycastle.asn1.x509.Time;
import org.bouncycastle.asn1.x509.V3TBSCertificateGenerator;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import sluice.groth16.SluiceException;

/** A cluster's certificate authority. Whoever holds a certificate from it is a member. Keys are ECDSA on P-256. */
public final class Authority {
    static final String SIGNATURE = "SHA256withECDSA";

    /** An expiry would stop proving on some unforeseen day, so it lies beyond the life of the hardware. */
    private static final Duration LIFE = Duration.ofDays(20 * 365);
    /** For nodes whose clocks are behind. */
    private static final Duration BACKDATING = Duration.ofDays(1);

    private static final AlgorithmIdentifier ALGORITHM = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Credentials own;

    private Authority(Credentials own) {
        this.own = own;
    }

    public static Authority create() {
        KeyPair keys = newKeys();
        var name = new X500Name("CN=Sluice cluster " + UUID.randomUUID());
        X509Certificate certificate = sign(name, keys.getPublic(), name, keys.getPrivate());
        return new Authority(new Credentials(keys.getPrivate(), certificate, List.of(certificate)));
    }

    static Authority read(Path file) throws IOException {
        Credentials credentials = Credentials.readAny(file);
        if (!credentials.certificate.equals(credentials.issuer())) {
            throw new SluiceException(file + " is a node's file, and not the authority's");
        }
        return new Authority(credentials);
    }

    void write(Path file) throws IOException {
        own.write(file);
    }

    /** A name that is safe in a certificate, a file name and a log line, or else an error. */
    public static String checkName(String name) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,62}")) {
            throw new SluiceException(
                    "'" + name + "' is not a node name: use up to 63 letters, digits, dots, dashes and underscores");
        }
        return name;
    }

    public Credentials issue(String nodeName) {
        KeyPair keys = newKeys();
        var issuer =
                X500Name.getInstance(own.certificate.getSubjectX500Principal().getEncoded());
        var subject = new X500Name("CN=" + checkName(nodeName));
        return new Credentials(
                keys.getPrivate(), sign(subject, keys.getPublic(), issuer, own.key), List.of(own.certificate));
    }

    /** RFC 5280, section 4.1. Only a certificate that signs itself may sign others. */
    private static X509Certificate sign(X500Name subject, PublicKey subjectKey, X500Name issuer, PrivateKey issuerKey) {
        try {
            var fields = new V3TBSCertificateGenerator();
            fields.setSerialNumber(new ASN1Integer(new BigInteger(127, RANDOM).setBit(126)));
            fields.setSignature(ALGORITHM);
            fields.setIssuer(issuer);
            fields.setStartDate(time(Instant.now().minus(BACKDATING)));
            fields.setEndDate(time(Instant.now().plus(LIFE)));
            fields.setSubject(subject);
            fields.setSubjectPublicKeyInfo(SubjectPublicKeyInfo.getInstance(subjectKey.getEncoded()));
            fields.setExtensions(powers(subject.equals(issuer)));
            TBSCertificate body = fields.generateTBSCertificate();

            var signer = Signature.getInstance(SIGNATURE);
            signer.initSign(issuerKey);
            signer.update(body.getEncoded(ASN1Encoding.DER));
            var whole = new DERSequence(new ASN1Encodable[] {body, ALGORITHM, new DERBitString(signer.sign())});
            return Credentials.certificate(whole.getEncoded(ASN1Encoding.DER));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("cannot sign a certificate", e);
        }
    }

    private static Extensions powers(boolean authority) throws IOException {
        var extensions = new ExtensionsGenerator();
        extensions.addExtension(Extension.basicConstraints, true, new BasicConstraints(authority));
        extensions.addExtension(
                Extension.keyUsage, true, new KeyUsage(authority ? KeyUsage.keyCertSign : KeyUsage.digitalSignature));
        return extensions.generate();
    }

    private static Time time(Instant instant) {
        return new Time(Date.from(instant), Locale.ENGLISH);
    }

    private static KeyPair newKeys() {
        try {
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"), RANDOM);
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime has no P-256", e);
        }
    }
}
