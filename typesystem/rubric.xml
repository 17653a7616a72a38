<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>rubric</name>
  <description>Rubrics, and how an answer meets them.</description>
  <imports>
    <import name="cas_pipeline.typesystem.assessment"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.RubricLevel</name>
      <description>One level of a rubric by level. It is in the target view.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>points</name>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>description</name>
          <description>What an answer that is worth these points is like.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Criterion</name>
      <description>One criterion of a rubric whose points add up. It is in the target view.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>number</name>
          <description>Its position in the rubric, from 1.</description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>points</name>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>description</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.CriterionText</name>
      <description>The description of a criterion in the target view, after the targets. Each is parsed separately.</description>
      <supertypeName>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Div</supertypeName>
      <features>
        <featureDescription>
          <name>criterion</name>
          <rangeTypeName>cas_pipeline.type.Criterion</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.CriterionEstimate</name>
      <description>One engine's evidence on a criterion. It covers the words that come closest to meeting it, and is empty if there are none.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>criterion</name>
          <rangeTypeName>cas_pipeline.type.Criterion</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>probability</name>
          <description>The probability that the answer meets the criterion.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>finding</name>
          <description>contradicted if the answer states the opposite of the criterion; else unset.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.CriterionResult</name>
      <description>Whether the answer meets a criterion. It covers the words that show it, and is empty if the answer earns nothing for the criterion or no such words were found.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>criterion</name>
          <rangeTypeName>cas_pipeline.type.Criterion</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>met</name>
          <rangeTypeName>uima.cas.Boolean</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>points</name>
          <description>The points that the answer earns for the criterion. One that is not met has some only if no subset of the criteria gives the grade.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
