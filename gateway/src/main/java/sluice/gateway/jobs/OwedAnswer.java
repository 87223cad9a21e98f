package sluice.gateway.jobs;

/** A job's result, which its caller has yet to be given at the {@link Submission#replyTo address} that it left. */
public record OwedAnswer(String jobId, String replyTo) {}
