<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>llm</name>
  <description>The judgements of a language model.</description>
  <imports>
    <import name="cas_pipeline.typesystem.rubric"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.LlmDistribution</name>
      <description>A language model's distribution over the points. It is absent if the model was not called for the answer.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>shares</name>
          <description>The possible shares of the points, ascending from 0 to 1.</description>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>probabilities</name>
          <description>One for each share.</description>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.LlmFeatures</name>
      <description>Summaries of a language model's distribution over the points.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.LlmCriterionEstimate</name>
      <description>A language model's evidence on a criterion.</description>
      <supertypeName>cas_pipeline.type.CriterionEstimate</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.LlmWarning</name>
      <description>Words because of which a language model has not scored the answer, and a teacher must review it.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description>instruction if the words address the grader, or unscored if the model gave no result for them.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.LlmFailure</name>
      <description>An answer for whose points a language model gave no result.</description>
      <supertypeName>cas_pipeline.type.LlmWarning</supertypeName>
      <features>
        <featureDescription>
          <name>cause</name>
          <description>too long, or no reply.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
