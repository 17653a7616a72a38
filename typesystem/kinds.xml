<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>kinds</name>
  <description>Question kinds: what the answer key states, and the verdict of each kind.</description>
  <imports>
    <import name="cas_pipeline.typesystem.assessment"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.KeySettings</name>
      <description>What the answer key states about the question. It is in the target view, if the key states anything.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description>The stated kind of the question; unset if it is to be inferred.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>tolerance</name>
          <description>The permitted deviation of a number: absolute, as in 0.5, or relative, as in 2%. The decimal mark is a point.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>required</name>
          <description>The number of list items that earn all points; 0 if it is not stated.</description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.WrongAnswer</name>
      <description>A known wrong answer from the answer key. It is in the target view.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>value</name>
          <description>Its text.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.KindVerdict</name>
      <description>The result of comparing the answer with the key as one kind of question. Each kind's engine writes its own subtype, if the question may be of that kind.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description>The name of the kind, as in the key's column kind.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>fit</name>
          <description>Whether the question is of this kind: stated, certain or possible.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>target</name>
          <description>The target that gives the highest share.</description>
          <rangeTypeName>cas_pipeline.type.Target</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>status</name>
          <description>decided; uncertain, if the share is only a proposal; or unparsed, if the answer cannot be read as this kind.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>share</name>
          <description>The share of the points, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>evidence</name>
          <description>Why the answer loses points or is uncertain, such as 'other unit'.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>missing</name>
          <description>The parts of the target that the answer lacks, in the target's words.</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.NumberVerdict</name>
      <description>The verdict on a value and its unit.</description>
      <supertypeName>cas_pipeline.type.KindVerdict</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.DateVerdict</name>
      <description>The verdict on a date or a time.</description>
      <supertypeName>cas_pipeline.type.KindVerdict</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.FormulaVerdict</name>
      <description>The verdict on a mathematical or chemical formula.</description>
      <supertypeName>cas_pipeline.type.KindVerdict</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.ExactVerdict</name>
      <description>The verdict on an exact wording.</description>
      <supertypeName>cas_pipeline.type.KindVerdict</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.ListVerdict</name>
      <description>The verdict on a set of items.</description>
      <supertypeName>cas_pipeline.type.KindVerdict</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.SequenceVerdict</name>
      <description>The verdict on an order of items.</description>
      <supertypeName>cas_pipeline.type.KindVerdict</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
