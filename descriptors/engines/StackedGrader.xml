<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.grading.stacked.StackedGrader</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>StackedGrader</name>
    <description>Grades with the shipped model, corrected by the teachers' grades: across questions, and for each question.

It writes one grade, for the best-matching target. The confidence is calibrated on held-out examples.
An empty answer is graded as incorrect, and is not used for training.</description>
    <configurationParameters>
      <configurationParameter>
        <name>use</name>
        <description>The features to grade by: their names, patterns such as overlap.*, or types. They must include the prior's.</description>
        <type>String</type>
        <multiValued>true</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>priors</name>
        <description>A file from tools/train_priors.py that replaces the shipped model.</description>
        <type>String</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>use</name>
        <value>
          <array>
            <string>*</string>
          </array>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.kinds"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.meaning"/>
        <import name="cas_pipeline.typesystem.rubric"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.FeatureSet</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
          <type>cas_pipeline.type.Target</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TargetGrade</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.GradeScale</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
          <sofaName>text</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
