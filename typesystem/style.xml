<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>style</name>
  <description>Style features, authorship attribution, and passages shared with other texts.</description>
  <imports>
    <import name="cas_pipeline.typesystem.assessment"/>
  </imports>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.StyleFeatures</name>
      <description>The features of authorship attribution and plagiarism detection.</description>
      <supertypeName>cas_pipeline.type.FeatureSet</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.Attribution</name>
      <description>The known authors, ranked by how much their style resembles the text's.</description>
      <supertypeName>uima.cas.AnnotationBase</supertypeName>
      <features>
        <featureDescription>
          <name>authors</name>
          <description>In descending order of similarity.</description>
          <rangeTypeName>uima.cas.StringArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>similarities</name>
          <description>One for each author, from -1 to 1.</description>
          <rangeTypeName>uima.cas.DoubleArray</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.SharedPassage</name>
      <description>A span of the answer that also occurs in another text, possibly with small changes.</description>
      <supertypeName>uima.tcas.Annotation</supertypeName>
      <features>
        <featureDescription>
          <name>kind</name>
          <description>The type of the other text: source, reading text, target or answer.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>other</name>
          <description>The other text's file name or id.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>words</name>
          <description>The number of distinct shared words that occur neither in the question nor in a short target.</description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>share</name>
          <description>The share of the answer's words that it matches, from 0 to 1.</description>
          <rangeTypeName>uima.cas.Double</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>marks</name>
          <description>The begin and end of each run of matching words in the answer.</description>
          <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>otherMarks</name>
          <description>The same in the other text.</description>
          <rangeTypeName>uima.cas.IntegerArray</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>excerpt</name>
          <description>The passage in the other text, with a few words around it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>excerptBegin</name>
          <description>The offset of the excerpt in the other text.</description>
          <rangeTypeName>uima.cas.Integer</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.SourcePassage</name>
      <description>A passage shared with a source, the reading text or a long target.</description>
      <supertypeName>cas_pipeline.type.SharedPassage</supertypeName>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.ClassPassage</name>
      <description>A passage shared with another student's answer.</description>
      <supertypeName>cas_pipeline.type.SharedPassage</supertypeName>
    </typeDescription>
  </types>
</typeSystemDescription>
